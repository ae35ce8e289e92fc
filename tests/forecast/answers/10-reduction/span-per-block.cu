// A fixed number of blocks each walk one long span of the input, a uint4 for each thread at a time.
// A tree in shared memory adds the threads, and one atomic adds the block.

#include "task.hpp"

constexpr int block_size = 512;
constexpr int blocks = 256;
constexpr int unroll = 4;

__global__ void sum_spans(const uint32_t* __restrict__ in, uint32_t* total, size_t n) {
  __shared__ uint32_t tree[block_size];
  const unsigned t = threadIdx.x, vectors = n / 4, span = (vectors + blocks - 1) / blocks;
  const unsigned end = min((blockIdx.x + 1) * span, vectors);
  uint32_t own = blockIdx.x == 0 && t < n % 4 ? in[4 * vectors + t] : 0;
#pragma unroll unroll
  for (unsigned i = blockIdx.x * span + t; i < end; i += block_size) {
    const uint4 four = reinterpret_cast<const uint4*>(in)[i];
    own += four.x + four.y + four.z + four.w;
  }
  tree[t] = own;
  for (unsigned half = block_size / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) tree[t] += tree[t + half];
  }
  if (t == 0) atomicAdd(total, tree[0]);
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  cudaMemsetAsync(total, 0, sizeof(uint32_t));
  sum_spans<<<blocks, block_size>>>(in, total, n);
}
