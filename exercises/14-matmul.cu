// Lesson 14: c = a b, where a is m by k, b is k by n and c is m by n.
// Read lessons/14-matmul/lesson.md, then run: ./warplab check 14

#include "task.hpp"

constexpr unsigned block_side = 16;
// TODO (last): once it is right, try a larger patch.
constexpr unsigned each = 4;  // A thread's patch of c is `each` by `each`.
constexpr unsigned tile_side = block_side * each;
constexpr unsigned depth = 16;  // The terms of each sum that one pair of tiles holds.

// Where thread t's row or column number i lies in the tile.
__device__ unsigned place(unsigned t, unsigned i) {
  return t * each + i;
}

__global__ void multiply_tiles(const float* a, const float* b, float* c, unsigned m, unsigned n,
                               unsigned k) {
  // TODO (start here): declare a tile of a and a tile of b in shared memory.
  const unsigned top = blockIdx.y * tile_side, left = blockIdx.x * tile_side;
  const unsigned x = threadIdx.x, y = threadIdx.y;

  float sums[each][each] = {};
  for (unsigned start = 0; start < k; start += depth) {
    // TODO: copy tile_side rows and `depth` columns of a, from [top][start].
    // TODO: copy `depth` rows and tile_side columns of b, from [start][left].
    // TODO: add `depth` terms to each of the sums. Where must the block wait?
  }

#pragma unroll
  for (unsigned i = 0; i < each; ++i) {
#pragma unroll
    for (unsigned j = 0; j < each; ++j) {
      const unsigned row = top + place(y, i), column = left + place(x, j);
      if (row < m && column < n) c[row * n + column] = sums[i][j];
    }
  }
}

unsigned tiles_for(size_t count) {
  return (count + tile_side - 1) / tile_side;
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  const dim3 grid(tiles_for(n), tiles_for(m)), block(block_side, block_side);
  multiply_tiles<<<grid, block>>>(a, b, c, m, n, k);
}
