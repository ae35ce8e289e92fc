// Each thread reads a row of `a` and a column of `b` from global memory.

#include "task.hpp"

constexpr int block_x = 16;
constexpr int block_y = 16;

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  const int row = blockIdx.y * block_y + threadIdx.y, column = blockIdx.x * block_x + threadIdx.x;
  if (row >= m || column >= n) return;
  float sum = 0.0f;
  for (int l = 0; l < k; ++l) sum += a[row * k + l] * b[l * n + column];
  c[row * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  const dim3 grid((n + block_x - 1) / block_x, (m + block_y - 1) / block_y);
  multiply<<<grid, dim3(block_x, block_y)>>>(a, b, c, m, n, k);
}
