// Each thread keeps one uint4 in registers, and hands its last word on through shared memory.
#include "task.hpp"

constexpr int block_size = 256;

__global__ void tail(const uint8_t* in, uint8_t* out, size_t first, size_t n) {
  size_t i = first + threadIdx.x;
  if (i < n) out[i] = in[i] - (i ? in[i - 1] : 0);
}
__device__ unsigned delta(unsigned w, unsigned before) {
  return __vsub4(w, (w << 8) | (before >> 24));
}
__global__ void body(const uint8_t* in, uint4* out, size_t vectors) {
  __shared__ unsigned last[block_size + 1];
  size_t i = size_t{blockIdx.x} * block_size + threadIdx.x;
  uint4 v = make_uint4(0, 0, 0, 0);
  if (i < vectors) v = ((const uint4*)in)[i];
  if (threadIdx.x == 0) last[0] = i ? unsigned{in[16 * i - 1]} << 24 : 0;
  last[threadIdx.x + 1] = v.w;
  __syncthreads();
  if (i < vectors)
    out[i] = make_uint4(delta(v.x, last[threadIdx.x]), delta(v.y, v.x), delta(v.z, v.y),
                        delta(v.w, v.z));
}
void delta_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  size_t v = n / 16;
  if (v) body<<<(v + block_size - 1) / block_size, block_size>>>(in, (uint4*)out, v);
  if (n % 16) tail<<<1, 32>>>(in, out, 16 * v, n);
}
