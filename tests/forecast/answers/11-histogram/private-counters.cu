// No shared atomics: each thread has 256 counters of 16 bits to itself in shared memory, which
// leaves room for few threads. A thread counts `loads` uint4, too few bytes to overflow one.

#include "task.hpp"

constexpr int block_size = 64;
constexpr int loads = 64;

constexpr int tile = block_size * loads * 16;

__global__ void count_privately(const uint8_t* __restrict__ in, uint32_t* bins, size_t n) {
  __shared__ uint16_t counts[256][block_size];
  const unsigned t = threadIdx.x;
  for (int bin = 0; bin < 256; ++bin) counts[bin][t] = 0;

  const size_t first = size_t{blockIdx.x} * tile;
  if (first + tile <= n) {
#pragma unroll 4
    for (int k = 0; k < loads; ++k) {
      const uint4 four = reinterpret_cast<const uint4*>(in + first)[k * block_size + t];
      const uint32_t words[] = {four.x, four.y, four.z, four.w};
#pragma unroll
      for (int b = 0; b < 16; ++b) ++counts[words[b / 4] >> b % 4 * 8 & 0xff][t];
    }
  } else {
    for (size_t i = first + t; i < n; i += block_size) ++counts[in[i]][t];
  }
  __syncthreads();

  for (unsigned bin = t; bin < 256; bin += block_size) {
    uint32_t total = 0;
    for (int k = 0; k < block_size; ++k) total += counts[bin][(2 * t + k) % block_size];
    atomicAdd(&bins[bin], total);
  }
}

void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
  cudaMemsetAsync(bins, 0, 256 * sizeof(uint32_t));
  if (n > 0) count_privately<<<(n + tile - 1) / tile, block_size>>>(in, bins, n);
}
