// Right: a cooperative grid that fits clears the total, and meets before any block adds to it.
#include <cooperative_groups.h>

#include <algorithm>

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

__global__ void add_all(const uint32_t* in, uint32_t* total, size_t n) {
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 255) *total = 0;
  uint32_t s = 0;
  for (size_t tile = blockIdx.x; tile * 4096 < n; tile += gridDim.x) s += tile_sum(in, n, tile);
  cooperative_groups::this_grid().sync();
  if (threadIdx.x == 0) atomicAdd(total, s);
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  int multiprocessors = 0, each = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, add_all, 256, 0);
  const unsigned blocks = std::min<size_t>(n / 4096 + 1, multiprocessors * each);
  void* arguments[] = {&in, &total, &n};
  cudaLaunchCooperativeKernel((void*)add_all, blocks, 256, arguments);
}
