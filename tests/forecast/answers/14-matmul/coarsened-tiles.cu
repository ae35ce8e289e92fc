// A block keeps a square tile of `a` while `tiles` tiles of `b` pass through shared memory in turn.

#include "task.hpp"

constexpr int side = 32;
constexpr int tiles = 4;

__global__ void __launch_bounds__(side* side)
    multiply(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  __shared__ float a_tile[side][side], b_tile[side][side];
  const unsigned x = threadIdx.x, y = threadIdx.y;
  const size_t row = blockIdx.y * side + y, left = blockIdx.x * side * tiles + x;
  float sums[tiles] = {};
  for (size_t start = 0; start < k; start += side) {
    a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0.0f;
#pragma unroll
    for (int t = 0; t < tiles; ++t) {
      const size_t column = left + t * side;
      b_tile[y][x] = start + y < k && column < n ? b[(start + y) * n + column] : 0.0f;
      __syncthreads();
      for (int l = 0; l < side; ++l) sums[t] += a_tile[y][l] * b_tile[l][x];
      __syncthreads();
    }
  }
  for (int t = 0; t < tiles; ++t) {
    if (row < m && left + t * side < n) c[row * n + left + t * side] = sums[t];
  }
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  const dim3 grid((n + side * tiles - 1) / (side * tiles), (m + side - 1) / side);
  multiply<<<grid, dim3(side, side)>>>(a, b, c, m, n, k);
}
