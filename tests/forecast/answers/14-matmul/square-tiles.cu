// Square tiles of `a` and `b` go through shared memory, and each thread makes one element.

#include "task.hpp"

constexpr int side = 16;
constexpr int padding = 0;

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[side][side + padding], b_tile[side][side + padding];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * side + y, column = blockIdx.x * side + x;
  float sum = 0.0f;
  for (int start = 0; start < k; start += side) {
    a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0.0f;
    b_tile[y][x] = start + y < k && column < n ? b[(start + y) * n + column] : 0.0f;
    __syncthreads();
    for (int l = 0; l < side; ++l) sum += a_tile[y][l] * b_tile[l][x];
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  const dim3 grid((n + side - 1) / side, (m + side - 1) / side);
  multiply<<<grid, dim3(side, side)>>>(a, b, c, m, n, k);
}
