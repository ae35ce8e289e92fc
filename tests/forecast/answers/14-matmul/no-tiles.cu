// No shared memory: a thread makes a patch of elements in registers, and leaves the rest to the
// caches. Past the edge, it repeats the last row or column.

#include "task.hpp"

constexpr int patch_rows = 4;
constexpr int patch_columns = 4;
constexpr int block_y = 8;

__global__ void multiply(const float* __restrict__ a, const float* __restrict__ b,
                         float* __restrict__ c, int m, int n, int k) {
  const int top = (blockIdx.y * block_y + threadIdx.y) * patch_rows;
  const int left = blockIdx.x * 32 * patch_columns + threadIdx.x;
  if (top >= m || left >= n) return;
  float sums[patch_rows][patch_columns] = {};
  for (int l = 0; l < k; ++l) {
    for (int i = 0; i < patch_rows; ++i) {
      for (int j = 0; j < patch_columns; ++j)
        sums[i][j] += a[min(top + i, m - 1) * k + l] * b[l * n + min(left + 32 * j, n - 1)];
    }
  }
#pragma unroll
  for (int i = 0; i < patch_rows; ++i) {
    for (int j = 0; j < patch_columns; ++j) {
      if (top + i < m && left + 32 * j < n) c[(top + i) * n + left + 32 * j] = sums[i][j];
    }
  }
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  constexpr int width = 32 * patch_columns, height = block_y * patch_rows;
  const dim3 grid((n + width - 1) / width, (m + height - 1) / height);
  multiply<<<grid, dim3(32, block_y)>>>(a, b, c, m, n, k);
}
