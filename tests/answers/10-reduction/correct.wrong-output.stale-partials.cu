// Wrong when a small call follows a large one: the last pass adds every partial sum, also those
// left by earlier calls.
#include <algorithm>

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

constexpr unsigned most_blocks = 1024;
__device__ uint32_t partials[most_blocks];

__global__ void add_strided(const uint32_t* in, size_t n) {
  uint32_t own = 0;
#pragma unroll 8
  for (size_t i = size_t{blockIdx.x} * 256 + threadIdx.x; i < n; i += size_t{gridDim.x} * 256)
    own += in[i];
  own = block_sum(own);
  if (threadIdx.x == 0) partials[blockIdx.x] = own;
}

__global__ void finish(uint32_t* total) {
  uint32_t own = 0;
  for (unsigned i = threadIdx.x; i < most_blocks; i += 256) own += partials[i];  // <-- here
  own = block_sum(own);
  if (threadIdx.x == 0) *total = own;
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  add_strided<<<std::min<size_t>(n / 8192 + 1, most_blocks), 256>>>(in, n);
  finish<<<1, 256>>>(total);
}
