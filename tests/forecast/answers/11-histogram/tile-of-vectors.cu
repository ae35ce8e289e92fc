// Each block counts one tile of uint4, a load at a time, in copies of the bins for its lanes.
#include "task.hpp"
constexpr int block_size = 256;
constexpr int rounds = 16;
constexpr int copies = 32;
__global__ void count(const uint8_t* in, uint32_t* bins, size_t n) {
  __shared__ uint32_t s[256 * copies];
  int t = threadIdx.x, lane = t % copies;
  for (int i = t; i < 256 * copies; i += block_size) s[i] = 0;
  __syncthreads();
  for (int r = 0; r < rounds; ++r) {
    size_t i = ((size_t(blockIdx.x) * rounds + r) * block_size + t) * 16;
    if (i + 16 <= n) {
      uint4 q = *reinterpret_cast<const uint4*>(in + i);
      uint32_t w[4] = {q.x, q.y, q.z, q.w};
#pragma unroll
      for (int k = 0; k < 16; ++k) atomicAdd(&s[(w[k / 4] >> k % 4 * 8 & 255) * copies + lane], 1u);
    } else
      for (; i < n; ++i) atomicAdd(&s[in[i] * copies + lane], 1u);
  }
  __syncthreads();
  for (int b = t; b < 256; b += block_size) {
    uint32_t v = 0;
    for (int k = 0; k < copies; ++k) v += s[b * copies + (k + b) % copies];
    if (v) atomicAdd(&bins[b], v);
  }
}
void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
  cudaMemsetAsync(bins, 0, 1024);
  size_t tile = block_size * rounds * 16;
  if (n) count<<<(n + tile - 1) / tile, block_size>>>(in, bins, n);
}
