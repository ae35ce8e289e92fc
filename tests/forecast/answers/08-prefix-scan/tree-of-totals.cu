// Threads add neighbouring words in registers, and a padded tree scans their totals.
#include <algorithm>

#include "task.hpp"
constexpr int items = 2;
constexpr int max_blocks = 131072;
constexpr int threads = 512 / items;
__device__ int at(int i) {
  return i + i / 32;
}
__global__ void tree(const uint32_t* in, uint32_t* out, size_t n) {
  __shared__ uint32_t s[threads + threads / 32];
  int t = threadIdx.x;
  for (size_t base = size_t(blockIdx.x) * 512; base < n; base += size_t(gridDim.x) * 512) {
    size_t i = base + t * items;
    uint32_t v[items], own = 0;
    for (int k = 0; k < items; ++k) {
      v[k] = i + k < n ? in[i + k] : 0;
      own += v[k];
    }
    s[at(t)] = own;
#pragma unroll
    for (int d = 1; d < threads; d *= 2) {
      __syncthreads();
      int r = 2 * d * (t + 1) - 1;
      if (r < threads) s[at(r)] += s[at(r - d)];
    }
#pragma unroll
    for (int d = threads / 4; d > 0; d /= 2) {
      __syncthreads();
      int r = 2 * d * (t + 1) - 1;
      if (r + d < threads) s[at(r + d)] += s[at(r)];
    }
    __syncthreads();
    uint32_t run = s[at(t)] - own;
    for (int k = 0; k < items; ++k) {
      if (i + k < n) out[i + k] = run;
      run += v[k];
    }
  }
}
void scan_segments(const uint32_t* in, uint32_t* out, size_t n) {
  size_t b = (n + 511) / 512;
  if (n) tree<<<std::min<size_t>(b, max_blocks), threads>>>(in, out, n);
}
