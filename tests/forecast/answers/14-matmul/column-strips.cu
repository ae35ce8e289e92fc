// Tiles go through shared memory, and each thread makes `strip` elements of one column. The tiles
// are as deep as gives each thread one float of each to load.

#include "task.hpp"

constexpr int side = 64;
constexpr int strip = 8;

constexpr int depth = side / strip, block_size = side * depth;

__global__ void __launch_bounds__(block_size)
    multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[side][depth], b_tile[depth][side];
  const int x = threadIdx.x % side, y = threadIdx.x / side;
  const int a_x = threadIdx.x % depth, a_y = threadIdx.x / depth;
  const int top = blockIdx.y * side, column = blockIdx.x * side + x;
  float sums[strip] = {};
  for (int start = 0; start < k; start += depth) {
    a_tile[a_y][a_x] = top + a_y < m && start + a_x < k ? a[(top + a_y) * k + start + a_x] : 0.0f;
    b_tile[y][x] = start + y < k && column < n ? b[(start + y) * n + column] : 0.0f;
    __syncthreads();
    for (int l = 0; l < depth; ++l) {
      const float factor = b_tile[l][x];
      for (int i = 0; i < strip; ++i) sums[i] += a_tile[y * strip + i][l] * factor;
    }
    __syncthreads();
  }
  for (int i = 0; i < strip; ++i) {
    const int row = top + y * strip + i;
    if (row < m && column < n) c[row * n + column] = sums[i];
  }
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  const dim3 grid((n + side - 1) / side, (m + side - 1) / side);
  multiply<<<grid, block_size>>>(a, b, c, m, n, k);
}
