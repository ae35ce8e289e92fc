// A few blocks for each multiprocessor stride over the input a word at a time. At the end, every
// thread adds its own sum with an atomic.

#include <algorithm>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int blocks_per_sm = 8;
constexpr int unroll = 4;

__global__ void sum_strided(const uint32_t* __restrict__ in, uint32_t* total, int n) {
  uint32_t own = 0;
#pragma unroll unroll
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    own += in[i];
  }
  atomicAdd(total, own);
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  const unsigned blocks = std::min<size_t>(n / block_size + 1, multiprocessors * blocks_per_sm);
  cudaMemsetAsync(total, 0, sizeof(uint32_t));
  sum_strided<<<blocks, block_size>>>(in, total, n);
}
