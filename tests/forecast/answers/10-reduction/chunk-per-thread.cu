// Each thread adds a chunk of neighbouring words. The threads meet in one shared word by atomics,
// and one global atomic adds the block.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int chunk = 8;

__global__ void sum_chunks(const uint32_t* in, uint32_t* total, size_t n) {
  __shared__ uint32_t block_sum;
  if (threadIdx.x == 0) block_sum = 0;
  __syncthreads();

  const size_t first = (size_t{blockIdx.x} * block_size + threadIdx.x) * chunk;
  uint32_t own = 0;
  if (first + chunk <= n) {
    for (int k = 0; k < chunk; ++k) own += in[first + k];
  } else {
    for (size_t i = first; i < n; ++i) own += in[i];
  }
  atomicAdd(&block_sum, own);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, block_sum);
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  cudaMemsetAsync(total, 0, sizeof(uint32_t));
  sum_chunks<<<n / (block_size * chunk) + 1, block_size>>>(in, total, n);
}
