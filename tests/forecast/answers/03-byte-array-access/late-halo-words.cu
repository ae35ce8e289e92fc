// Stages words straight into shared memory, then loads the halo, and reads both words back.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 4;

__global__ void tail(const uint8_t* in, uint8_t* out, size_t first, size_t n) {
  size_t i = first + threadIdx.x;
  if (i < n) out[i] = in[i] - (i ? in[i - 1] : 0);
}
__global__ void body(const unsigned* in, unsigned* out, unsigned words) {
  __shared__ unsigned tile[block_size * items + 1];
  unsigned base = blockIdx.x * block_size * items;
  for (int k = 0; k < items; ++k) {
    unsigned j = k * block_size + threadIdx.x;
    tile[j + 1] = base + j < words ? in[base + j] : 0;
  }
  if (threadIdx.x == 0) tile[0] = base ? in[base - 1] : 0;
  __syncthreads();
  for (int k = 0; k < items; ++k) {
    unsigned j = k * block_size + threadIdx.x;
    if (base + j < words)
      out[base + j] = __vsub4(tile[j + 1], (tile[j + 1] << 8) | (tile[j] >> 24));
  }
}
void delta_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  size_t w = n / 4;
  if (w)
    body<<<(w + block_size * items - 1) / (block_size * items), block_size>>>((const unsigned*)in,
                                                                              (unsigned*)out, w);
  if (n % 4) tail<<<1, 32>>>(in, out, 4 * w, n);
}
