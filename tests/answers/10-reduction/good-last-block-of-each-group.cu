// Right: the last of each 64 blocks adds up their sums, which an acq_rel ticket makes visible.
#include <cuda/atomic>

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

__global__ void add_tiles(const uint32_t* in, uint32_t* total, size_t n, uint32_t* partials,
                          unsigned* tickets) {
  __shared__ bool last;
  const unsigned group = blockIdx.x / 64, members = min(64u, gridDim.x - group * 64);
  const uint32_t own = tile_sum(in, n, blockIdx.x);
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = own;
    cuda::atomic_ref<unsigned, cuda::thread_scope_device> ticket(tickets[group]);
    last = ticket.fetch_add(1, cuda::memory_order_acq_rel) == members - 1;
  }
  __syncthreads();
  if (!last) return;
  const uint32_t s = block_sum(threadIdx.x < members ? partials[group * 64 + threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(total, s);
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  const unsigned blocks = n / 4096 + 1, groups = (blocks + 63) / 64;
  uint32_t* words;
  cudaMalloc(&words, (blocks + groups) * sizeof(uint32_t));
  cudaMemsetAsync(words + blocks, 0, groups * sizeof(uint32_t));
  cudaMemsetAsync(total, 0, sizeof(uint32_t));
  add_tiles<<<blocks, 256>>>(in, total, n, words, words + blocks);
  cudaFree(words);
}
