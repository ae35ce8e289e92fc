// Right: a block adds its counts plainly, while its thread 0 holds a lock that has device scope.
#include <algorithm>
#include <cuda/atomic>

#include "task.hpp"

// Thread t of 256 gets the number of bytes that equal t in this block's share of the input.
__device__ uint32_t count_share(const uint8_t* in, size_t n) {
  __shared__ uint32_t counts[256 * 32];
  const unsigned t = threadIdx.x;
  for (unsigned i = t; i < 256 * 32; i += 256) counts[i] = 0;
  __syncthreads();
  for (size_t i = size_t{blockIdx.x} * 256 + t; i < n / 16; i += size_t{gridDim.x} * 256) {
    const uint4 v = reinterpret_cast<const uint4*>(in)[i];
    const uint32_t words[] = {v.x, v.y, v.z, v.w};
#pragma unroll
    for (int b = 0; b < 16; ++b)
      atomicAdd(&counts[(words[b / 4] >> b % 4 * 8 & 255) * 32 + t % 32], 1);
  }
  if (blockIdx.x == 0 && t < n % 16) atomicAdd(&counts[in[n / 16 * 16 + t] * 32 + t], 1);
  __syncthreads();
  uint32_t total = 0;
  for (unsigned k = 0; k < 32; ++k) total += counts[t * 32 + (t + k) % 32];
  return total;
}

__device__ int lock_word;

__global__ void count_bytes(const uint8_t* in, uint32_t* bins, size_t n) {
  const uint32_t count = count_share(in, n);
  cuda::atomic_ref<int, cuda::thread_scope_device> lock(lock_word);
  if (threadIdx.x == 0)
    while (lock.exchange(1, cuda::memory_order_acquire) != 0) {
    }
  __syncthreads();
  bins[threadIdx.x] += count;
  __syncthreads();
  if (threadIdx.x == 0) lock.store(0, cuda::memory_order_release);
}

void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
  cudaMemsetAsync(bins, 0, 256 * sizeof(uint32_t));
  count_bytes<<<std::min<size_t>(n / 65536 + 1, 400), 256>>>(in, bins, n);
}
