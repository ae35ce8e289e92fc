// A few blocks for each multiprocessor stride over the input a byte at a time, and count in one set
// of bins in shared memory.

#include <algorithm>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int blocks_per_sm = 8;
constexpr int unroll = 1;

__global__ void count_bytes(const uint8_t* __restrict__ in, uint32_t* bins, int n) {
  __shared__ uint32_t counts[256];
  for (int bin = threadIdx.x; bin < 256; bin += block_size) counts[bin] = 0;
  __syncthreads();
#pragma unroll unroll
  for (int i = blockIdx.x * block_size + threadIdx.x; i < n; i += gridDim.x * block_size) {
    atomicAdd(&counts[in[i]], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < 256; bin += block_size) atomicAdd(&bins[bin], counts[bin]);
}

void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  const unsigned blocks = std::min<size_t>(n / block_size + 1, multiprocessors * blocks_per_sm);
  cudaMemsetAsync(bins, 0, 256 * sizeof(uint32_t));
  count_bytes<<<blocks, block_size>>>(in, bins, n);
}
