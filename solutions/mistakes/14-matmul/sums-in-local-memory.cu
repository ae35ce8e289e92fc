// The loops stop at the edge of c, to save work. Their counts are then unknown when compiling, so
// `sums` is indexed by variables and cannot stay in registers.
// expect: efficient local-memory

#include "task.hpp"

constexpr unsigned block_side = 16;
constexpr unsigned each = 4;
constexpr unsigned tile_side = block_side * each;
constexpr unsigned depth = block_side;

__global__ void multiply_tiles(const float* a, const float* b, float* c, size_t m, size_t n,
                               size_t k) {
  __shared__ float a_tile[tile_side][depth];
  __shared__ float b_tile[depth][tile_side];
  const size_t top = blockIdx.y * tile_side, left = blockIdx.x * tile_side;
  const unsigned x = threadIdx.x, y = threadIdx.y;

  const size_t first_row = top + y * each, first_column = left + x * each;
  const size_t rows = first_row < m ? min(m - first_row, size_t{each}) : 0;
  const size_t columns = first_column < n ? min(n - first_column, size_t{each}) : 0;

  float sums[each][each] = {};
  for (size_t start = 0; start < k; start += depth) {
    const size_t a_column = start + x, b_row = start + y;
    for (unsigned at = 0; at < tile_side; at += block_side) {
      const size_t row = top + at + y, column = left + at + x;
      a_tile[at + y][x] = row < m && a_column < k ? a[row * k + a_column] : 0;
      b_tile[y][at + x] = b_row < k && column < n ? b[b_row * n + column] : 0;
    }
    __syncthreads();
    for (unsigned l = 0; l < depth; ++l) {
      float from_a[each], from_b[each];
      for (unsigned i = 0; i < each; ++i) from_a[i] = a_tile[y * each + i][l];
      for (unsigned j = 0; j < each; ++j) from_b[j] = b_tile[l][x * each + j];
      for (unsigned i = 0; i < rows; ++i) {
        for (unsigned j = 0; j < columns; ++j) sums[i][j] += from_a[i] * from_b[j];  // <-- here
      }
    }
    __syncthreads();
  }

  for (unsigned i = 0; i < each; ++i) {
    for (unsigned j = 0; j < each; ++j) {
      const size_t row = top + y * each + i, column = left + x * each + j;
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
