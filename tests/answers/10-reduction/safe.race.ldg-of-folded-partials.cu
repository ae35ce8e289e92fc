// Unsafe from 2^20 elements: partial sums are folded in place, and read back through __ldg.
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

__global__ void finish(uint32_t* partials, unsigned count, uint32_t* total) {
  while (count > 256) {
    const unsigned half = (count + 1) / 2;
    for (unsigned i = threadIdx.x; i + half < count; i += 256)
      partials[i] = __ldg(partials + i) + __ldg(partials + i + half);  // <-- here
    __syncthreads();
    count = half;
  }
  const uint32_t s =
      block_sum(threadIdx.x < count ? __ldg(partials + threadIdx.x) : 0);  // <-- here
  if (threadIdx.x == 0) *total = s;
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  const unsigned blocks = n / 4096 + 1;
  uint32_t* partials;
  cudaMalloc(&partials, blocks * sizeof(uint32_t));
  add_tiles<<<blocks, 256>>>(in, partials, n);
  finish<<<1, 256>>>(partials, blocks, total);
  cudaFree(partials);
}
