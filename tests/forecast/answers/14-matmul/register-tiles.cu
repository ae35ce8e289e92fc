// Tiles go through shared memory a float at a time, and each thread makes a square of elements in
// registers. With `spread`, its columns lie apart, so that the lanes' are side by side.

#include "task.hpp"

constexpr int side = 128;
constexpr int depth = 8;
constexpr int patch = 8;
constexpr int spread = 0;

constexpr int across = side / patch, block_size = across * across;

__global__ void __launch_bounds__(block_size)
    multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[side][depth], b_tile[depth][side];
  const int top = blockIdx.y * side, left = blockIdx.x * side;
  constexpr int step = spread ? across : 1;
  const int y = threadIdx.x / across * patch, x = threadIdx.x % across * (spread ? 1 : patch);
  float sums[patch][patch] = {};
  for (int start = 0; start < k; start += depth) {
#pragma unroll
    for (int pass = 0; pass < side * depth; pass += block_size) {
      const int e = pass + threadIdx.x;
      const int row = top + e / depth, a_l = start + e % depth;
      a_tile[e / depth][e % depth] = row < m && a_l < k ? a[row * k + a_l] : 0.0f;
      const int b_l = start + e / side, column = left + e % side;
      b_tile[e / side][e % side] = b_l < k && column < n ? b[b_l * n + column] : 0.0f;
    }
    __syncthreads();
    for (int l = 0; l < depth; ++l) {
      float a_part[patch], b_part[patch];
      for (int i = 0; i < patch; ++i) a_part[i] = a_tile[y + i][l];
      for (int j = 0; j < patch; ++j) b_part[j] = b_tile[l][x + j * step];
      for (int i = 0; i < patch; ++i) {
        for (int j = 0; j < patch; ++j) sums[i][j] += a_part[i] * b_part[j];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < patch; ++i) {
#pragma unroll
    for (int j = 0; j < patch; ++j) {
      const int row = top + y + i, column = left + x + j * step;
      if (row < m && column < n) c[row * n + column] = sums[i][j];
    }
  }
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  const dim3 grid((n + side - 1) / side, (m + side - 1) / side);
  multiply<<<grid, block_size>>>(a, b, c, m, n, k);
}
