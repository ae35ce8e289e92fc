// Unsafe from 2^21 elements: the event is recorded before the side stream's kernel, not after it.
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

__global__ void add_tiles(const uint32_t* in, uint32_t* total, size_t n) {
  const uint32_t s = tile_sum(in, n, blockIdx.x);
  if (threadIdx.x == 0) atomicAdd(total, s);
}

__global__ void join(const uint32_t* halves, uint32_t* total) {
  *total = halves[0] + halves[1];  // <-- here
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  const size_t aside = n >= (1 << 21) ? n / 8192 * 4096 : 0;
  uint32_t* halves;
  cudaMalloc(&halves, 2 * sizeof(uint32_t));
  cudaMemsetAsync(halves, 0, 2 * sizeof(uint32_t));
  cudaStream_t side;
  cudaEvent_t cleared, added;
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  cudaEventCreate(&cleared);
  cudaEventCreate(&added);
  cudaEventRecord(cleared, 0);
  cudaStreamWaitEvent(side, cleared);
  cudaEventRecord(added, side);  // <-- here
  if (aside > 0) add_tiles<<<aside / 4096, 256, 0, side>>>(in, halves, aside);
  add_tiles<<<(n - aside) / 4096 + 1, 256>>>(in + aside, halves + 1, n - aside);
  cudaStreamWaitEvent(0, added);
  join<<<1, 1>>>(halves, total);
  cudaDeviceSynchronize();
  cudaEventDestroy(cleared);
  cudaEventDestroy(added);
  cudaStreamDestroy(side);
  cudaFree(halves);
}
