// Each block of a capped grid leaves its sum in a buffer and takes a ticket. The block with the
// last ticket adds up the buffer. A thread loads `batch` words before it adds them.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int max_blocks = 1024;
constexpr int batch = 4;

__device__ uint32_t partials[max_blocks];
__device__ unsigned tickets = 0;

__device__ uint32_t warp_sum(uint32_t value) {
  for (int d = 16; d > 0; d /= 2) value += __shfl_xor_sync(0xffffffff, value, d);
  return value;
}

__global__ void add(const uint32_t* in, uint32_t* total, size_t n) {
  __shared__ uint32_t warp_sums[block_size / 32];
  const size_t stride = size_t(gridDim.x) * block_size;
  size_t i = size_t(blockIdx.x) * block_size + threadIdx.x;
  uint32_t mine = 0;
#pragma unroll 1
  for (; i + (batch - 1) * stride < n; i += batch * stride) {
    uint32_t words[batch];
    for (int k = 0; k < batch; ++k) words[k] = in[i + k * stride];
    for (int k = 0; k < batch; ++k) mine += words[k];
  }
  for (; i < n; i += stride) mine += in[i];
  mine = warp_sum(mine);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = mine;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  mine = warp_sum(threadIdx.x < block_size / 32 ? warp_sums[threadIdx.x] : 0);
  unsigned ticket = 0;
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = mine;
    __threadfence();
    ticket = atomicInc(&tickets, gridDim.x - 1);
    __threadfence();
  }
  __syncwarp();
  if (__shfl_sync(0xffffffff, ticket, 0) != gridDim.x - 1) return;
  const volatile uint32_t* sums = partials;
  mine = 0;
  for (unsigned b = threadIdx.x; b < gridDim.x; b += 32) mine += sums[b];
  mine = warp_sum(mine);
  if (threadIdx.x == 0) *total = mine;
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  size_t blocks = n / (block_size * batch) + 1;
  if (blocks > max_blocks) blocks = max_blocks;
  add<<<blocks, block_size>>>(in, total, n);
}
