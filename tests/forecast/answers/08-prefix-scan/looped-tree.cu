// Blelloch's tree, with a spare word after every `pad_every`. A block of any size loops over each
// level's spans, and `unroll` says whether the levels are unrolled.

#include "task.hpp"

constexpr int block_size = 128;
constexpr int pad_every = 32;
constexpr int unroll = 9;

constexpr int segment = 512, levels = 9;

__device__ unsigned padded(unsigned i) {
  return i + i / pad_every;
}

__global__ void scan_tree(const uint32_t* in, uint32_t* out, size_t n) {
  __shared__ uint32_t tree[segment + segment / pad_every];
  const size_t first = size_t{blockIdx.x} * segment;
  for (int k = 0; k < segment; k += block_size) {
    const unsigned i = k + threadIdx.x;
    tree[padded(i)] = first + i < n ? in[first + i] : 0;
  }

#pragma unroll unroll
  for (int level = 0; level < levels; ++level) {
    __syncthreads();
    for (unsigned span = threadIdx.x; span < segment / 2 >> level; span += block_size) {
      const unsigned right = ((span + 1) << (level + 1)) - 1;
      tree[padded(right)] += tree[padded(right - (1 << level))];
    }
  }
  if (threadIdx.x == 0) tree[padded(segment - 1)] = 0;
#pragma unroll unroll
  for (int level = levels - 1; level >= 0; --level) {
    __syncthreads();
    for (unsigned span = threadIdx.x; span < segment / 2 >> level; span += block_size) {
      const unsigned right = ((span + 1) << (level + 1)) - 1, left = right - (1 << level);
      const uint32_t left_sum = tree[padded(left)], before = tree[padded(right)];
      tree[padded(left)] = before;
      tree[padded(right)] = before + left_sum;
    }
  }
  __syncthreads();

  for (int k = 0; k < segment; k += block_size) {
    const unsigned i = k + threadIdx.x;
    if (first + i < n) out[first + i] = tree[padded(i)];
  }
}

void scan_segments(const uint32_t* in, uint32_t* out, size_t n) {
  if (n > 0) scan_tree<<<(n + segment - 1) / segment, block_size>>>(in, out, n);
}
