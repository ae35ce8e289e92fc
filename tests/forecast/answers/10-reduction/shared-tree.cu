// Each thread adds `items` words, a tree in shared memory adds the threads, and one atomic adds the
// block. `pairing` picks the tree: 0 tests the thread's number with a modulo, 1 packs the busy
// threads together at the price of bank conflicts, and 2 adds the upper half to the lower.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 8;
constexpr int pairing = 2;

__global__ void sum_tree(const uint32_t* in, uint32_t* total, size_t n) {
  __shared__ uint32_t tree[block_size];
  const unsigned t = threadIdx.x;
  const size_t first = size_t{blockIdx.x} * block_size * items + t;
  uint32_t own = 0;
  for (int k = 0; k < items; ++k)
    own += first + k * block_size < n ? in[first + k * block_size] : 0;
  tree[t] = own;

  for (unsigned stride = 1, half = blockDim.x / 2; half > 0; stride *= 2, half /= 2) {
    __syncthreads();
    if (pairing == 0 && t % (2 * stride) == 0) tree[t] += tree[t + stride];
    if (pairing == 1 && t < half) tree[2 * stride * t] += tree[2 * stride * t + stride];
    if (pairing == 2 && t < half) tree[t] += tree[t + half];
  }
  if (t == 0) atomicAdd(total, tree[0]);
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  constexpr int tile = block_size * items;
  cudaMemsetAsync(total, 0, sizeof(uint32_t));
  if (n > 0) sum_tree<<<(n + tile - 1) / tile, block_size>>>(in, total, n);
}
