// A block counts one tile, of `loads` words for each thread. Its warps share out `sets` sets of
// bins, which the block then merges into global memory.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int loads = 32;
constexpr int sets = 8;

constexpr int tile = block_size * loads * 4;

__global__ void count_tile(const uint8_t* __restrict__ in, uint32_t* bins, size_t n) {
  __shared__ uint32_t counts[sets][256];
  const unsigned t = threadIdx.x;
  for (unsigned i = t; i < sets * 256; i += block_size) counts[i / 256][i % 256] = 0;
  __syncthreads();

  uint32_t* own = counts[t / 32 % sets];
  const size_t first = size_t{blockIdx.x} * tile;
  if (first + tile <= n) {
#pragma unroll 8
    for (int k = 0; k < loads; ++k) {
      const uchar4 four = reinterpret_cast<const uchar4*>(in + first)[k * block_size + t];
      atomicAdd(&own[four.x], 1);
      atomicAdd(&own[four.y], 1);
      atomicAdd(&own[four.z], 1);
      atomicAdd(&own[four.w], 1);
    }
  } else {
    for (size_t i = first + t; i < n; i += block_size) atomicAdd(&own[in[i]], 1);
  }
  __syncthreads();

  for (unsigned bin = t; bin < 256; bin += block_size) {
    uint32_t total = 0;
    for (int set = 0; set < sets; ++set) total += counts[set][bin];
    if (total > 0) atomicAdd(&bins[bin], total);
  }
}

void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
  cudaMemsetAsync(bins, 0, 256 * sizeof(uint32_t));
  if (n > 0) count_tile<<<(n + tile - 1) / tile, block_size>>>(in, bins, n);
}
