// The sums are added to c, as in the three loops on a CPU. But c holds garbage, and not zeros.
// expect: correct wrong-output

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
      for (unsigned i = 0; i < each; ++i) {
        for (unsigned j = 0; j < each; ++j)
          sums[i][j] += a_tile[y * each + i][l] * b_tile[l][x * each + j];
      }
    }
    __syncthreads();
  }

  for (unsigned i = 0; i < each; ++i) {
    for (unsigned j = 0; j < each; ++j) {
      const size_t row = top + y * each + i, column = left + x * each + j;
      if (row < m && column < n) c[row * n + column] += sums[i][j];  // <-- here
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
