// The block stages a padded segment, and its first warp rakes 16 words a lane.
#include "task.hpp"
constexpr int block_size = 128;
__device__ int at(int i) {
  return i + i / 32;
}
__global__ void rake(const uint32_t* in, uint32_t* out, size_t n) {
  __shared__ uint32_t s[528];
  size_t base = size_t(blockIdx.x) * 512;
  int t = threadIdx.x;
  for (int k = 0; k < 512; k += block_size) s[at(k + t)] = base + k + t < n ? in[base + k + t] : 0;
  __syncthreads();
  if (t < 32) {
    uint32_t own = 0;
    for (int k = 0; k < 16; ++k) own += s[at(t * 16 + k)];
    uint32_t v = own;
    for (int d = 1; d < 32; d *= 2) {
      uint32_t u = __shfl_up_sync(~0u, v, d);
      if (t >= d) v += u;
    }
    v -= own;
    for (int k = 0; k < 16; ++k) {
      uint32_t u = s[at(t * 16 + k)];
      s[at(t * 16 + k)] = v;
      v += u;
    }
  }
  __syncthreads();
  for (int k = 0; k < 512; k += block_size)
    if (base + k + t < n) out[base + k + t] = s[at(k + t)];
}
void scan_segments(const uint32_t* in, uint32_t* out, size_t n) {
  if (n) rake<<<(n + 511) / 512, block_size>>>(in, out, n);
}
