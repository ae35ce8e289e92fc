// Unsafe from 2^24 elements: the second pass has several blocks, and a volatile add is not atomic.
#include "task.hpp"

// Thread 0 gets the sum over a block of 256 threads.
__device__ uint32_t block_sum(uint32_t value) {
  __shared__ uint32_t sums[8];
  for (int d = 16; d > 0; d /= 2) value += __shfl_down_sync(~0u, value, d);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0)
    for (int k = 1; k < 8; ++k) value += sums[k];
  __syncthreads();
  return value;
}

// Thread 0 gets the sum of a tile of 4,096 elements.
__device__ uint32_t tile_sum(const uint32_t* in, size_t n, size_t tile) {
  const size_t first = tile * 4096 + threadIdx.x;
  uint32_t own = 0;
  for (int k = 0; k < 16; ++k) own += first + k * 256 < n ? in[first + k * 256] : 0;
  return block_sum(own);
}

__global__ void add_tiles(const uint32_t* in, uint32_t* partials, size_t n) {
  const uint32_t s = tile_sum(in, n, blockIdx.x);
  if (threadIdx.x == 0) partials[blockIdx.x] = s;
}

__global__ void finish(const uint32_t* partials, volatile uint32_t* total, size_t count) {
  const uint32_t s = tile_sum(partials, count, blockIdx.x);
  if (threadIdx.x == 0) *total = *total + s;  // <-- here
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  const unsigned blocks = n / 4096 + 1;
  uint32_t* partials;
  cudaMalloc(&partials, blocks * sizeof(uint32_t));
  cudaMemsetAsync(total, 0, sizeof(uint32_t));
  add_tiles<<<blocks, 256>>>(in, partials, n);
  finish<<<(blocks + 4095) / 4096, 256>>>(partials, total, blocks);
  cudaFree(partials);
}
