// Unsafe from 2^26 elements: each tile has a block, but there is room for only 16,384 sums.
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

__device__ uint32_t partials[16384];

__global__ void add_tiles(const uint32_t* in, size_t n) {
  const uint32_t s = tile_sum(in, n, blockIdx.x);
  if (threadIdx.x == 0) partials[blockIdx.x] = s;  // <-- here
}

__global__ void finish(uint32_t* total, unsigned count) {
  uint32_t own = 0;
  for (unsigned i = threadIdx.x; i < count; i += 256) own += partials[i];  // <-- here
  own = block_sum(own);
  if (threadIdx.x == 0) *total = own;
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  const unsigned blocks = n / 4096 + 1;
  add_tiles<<<blocks, 256>>>(in, n);
  finish<<<1, 256>>>(total, blocks);
}
