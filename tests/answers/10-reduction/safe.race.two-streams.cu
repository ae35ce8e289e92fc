// Unsafe: the memset and the kernel are on non-blocking streams that nothing orders.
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

__global__ void add_tiles(const uint32_t* in, uint32_t* total, size_t n) {
  const uint32_t s = block_sum(own_sum(in, n));
  if (threadIdx.x == 0) atomicAdd(total, s);
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  cudaStream_t clearing, adding;
  cudaStreamCreateWithFlags(&clearing, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&adding, cudaStreamNonBlocking);
  cudaDeviceSynchronize();
  cudaMemsetAsync(total, 0, sizeof(uint32_t), clearing);      // <-- here
  add_tiles<<<n / 8192 + 1, 256, 0, adding>>>(in, total, n);  // <-- here
  cudaDeviceSynchronize();
  cudaStreamDestroy(clearing);
  cudaStreamDestroy(adding);
}
