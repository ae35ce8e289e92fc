#include "task.hpp"

constexpr unsigned block_side = 16, block_size = block_side * block_side;
constexpr unsigned each = 8;  // A thread's patch of c is `each` by `each`.
constexpr unsigned tile_side = block_side * each;
constexpr unsigned depth = 16;

// Where thread t's row or column number i lies in the tile. They come in runs of four, which are
// one load each, and the threads' runs lie side by side.
__device__ unsigned place(unsigned t, unsigned i) {
  return (i / 4 * block_side + t) * 4 + i % 4;
}

__device__ float element_or_zero(const float* matrix, unsigned row, unsigned column, unsigned rows,
                                 unsigned columns) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

__global__ void __launch_bounds__(block_size, 2)
    multiply_tiles(const float* a, const float* b, float* c, unsigned m, unsigned n, unsigned k) {
  // a's tile is turned, and so stored by columns. Four spare words keep its rows aligned.
  __shared__ alignas(16) float a_tile[depth][tile_side + 4];
  __shared__ alignas(16) float b_tile[depth][tile_side];
  const unsigned top = blockIdx.y * tile_side, left = blockIdx.x * tile_side;
  const unsigned x = threadIdx.x, y = threadIdx.y;
  static_assert(depth == block_side, "the block copies a square of each tile at a time");

  float sums[each][each] = {};
  for (unsigned start = 0; start < k; start += depth) {
    for (unsigned at = 0; at < tile_side; at += block_side) {
      a_tile[x][at + y] = element_or_zero(a, top + at + y, start + x, m, k);
      b_tile[y][at + x] = element_or_zero(b, start + y, left + at + x, k, n);
    }
    __syncthreads();
#pragma unroll
    for (unsigned l = 0; l < depth; ++l) {
      for (unsigned i = 0; i < each; ++i) {
        for (unsigned j = 0; j < each; ++j)
          sums[i][j] += a_tile[l][place(y, i)] * b_tile[l][place(x, j)];
      }
    }
    __syncthreads();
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
