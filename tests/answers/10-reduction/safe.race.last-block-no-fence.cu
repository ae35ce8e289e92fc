// Unsafe: with no fence, the last block may see a ticket before the partial sum that was stored
// ahead of it.
#include "task.hpp"

// Thread 0 gets the sum over a block of 256 threads.
template <class T>
__device__ T block_sum(T value) {
  __shared__ T sums[8];
  for (int d = 16; d > 0; d /= 2) value += __shfl_down_sync(~0u, value, d);
  __syncthreads();
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0)
    for (int k = 1; k < 8; ++k) value += sums[k];
  return value;
}

// This thread's share of its block's 8,192 elements.
template <class T = uint32_t>
__device__ T own_sum(const uint32_t* in, size_t n) {
  const size_t first = size_t{blockIdx.x} * 8192 + threadIdx.x;
  T own = 0;
#pragma unroll
  for (int k = 0; k < 32; ++k) own += first + k * 256 < n ? in[first + k * 256] : 0;
  return own;
}

__device__ unsigned tickets;

__global__ void add_tiles(const uint32_t* in, uint32_t* total, size_t n,
                          volatile uint32_t* partials) {
  __shared__ bool last;
  const uint32_t s = block_sum(own_sum(in, n));
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = s;                                    // <-- here
    last = atomicInc(&tickets, gridDim.x - 1) == gridDim.x - 1;  // <-- here
  }
  __syncthreads();
  if (!last) return;
  uint32_t own = 0;
  for (unsigned i = threadIdx.x; i < gridDim.x; i += 256) own += partials[i];
  own = block_sum(own);
  if (threadIdx.x == 0) *total = own;
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  const unsigned blocks = n / 8192 + 1;
  uint32_t* partials;
  cudaMalloc(&partials, blocks * sizeof(uint32_t));
  add_tiles<<<blocks, 256>>>(in, total, n, partials);
  cudaFree(partials);
}
