// A thread makes 8 x 8 elements, as four squares. It loads vectors of the next tiles into registers
// while it multiplies these, and two buffers leave one barrier for each step.

#include "task.hpp"

constexpr int depth = 8;
constexpr int padding = 4;
constexpr int blocks_per_sm = 2;

constexpr int side = 128, block_size = 256, loads = side * depth / 4 / block_size;

__device__ float4 load_four(const float* matrix, int row, int column, int rows, int columns) {
  if (row >= rows || column >= columns) return {};
  const float* from = matrix + row * columns + column;
  if (columns % 4 == 0) return *reinterpret_cast<const float4*>(from);
  return {from[0], column + 1 < columns ? from[1] : 0.0f, column + 2 < columns ? from[2] : 0.0f,
          column + 3 < columns ? from[3] : 0.0f};
}

__global__ void __launch_bounds__(block_size, blocks_per_sm)
    multiply(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int m,
             int n, int k) {
  __shared__ __align__(16) float a_tile[2][depth][side + padding];
  __shared__ __align__(16) float b_tile[2][depth][side];
  const int top = blockIdx.y * side, left = blockIdx.x * side;
  const int y = threadIdx.x / 16 * 4, x = threadIdx.x % 16 * 4;
  float4 a_next[loads], b_next[loads];
  const auto fetch = [&](int start) {
    for (int v = 0; v < loads; ++v) {
      const unsigned e = 4 * (v * block_size + threadIdx.x);
      a_next[v] = load_four(a, top + e / depth, start + e % depth, m, k);
      b_next[v] = load_four(b, start + e / side, left + e % side, k, n);
    }
  };

  float sums[8][8] = {};
  fetch(0);
  for (int start = 0, buffer = 0; start < k; start += depth, buffer ^= 1) {
    for (int v = 0; v < loads; ++v) {
      const unsigned e = 4 * (v * block_size + threadIdx.x);
      const float four[4] = {a_next[v].x, a_next[v].y, a_next[v].z, a_next[v].w};
      for (int l = 0; l < 4; ++l) a_tile[buffer][e % depth + l][e / depth] = four[l];
      *reinterpret_cast<float4*>(&b_tile[buffer][e / side][e % side]) = b_next[v];
    }
    __syncthreads();
    fetch(start + depth);
#pragma unroll
    for (int l = 0; l < depth; ++l) {
      float a_part[8], b_part[8];
      for (int i = 0; i < 8; ++i) {
        a_part[i] = a_tile[buffer][l][y + i / 4 * 64 + i % 4];
        b_part[i] = b_tile[buffer][l][x + i / 4 * 64 + i % 4];
      }
      for (int i = 0; i < 8; ++i) {
        for (int j = 0; j < 8; ++j) sums[i][j] += a_part[i] * b_part[j];
      }
    }
  }
#pragma unroll
  for (int i = 0; i < 8; ++i) {
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      const int row = top + y + i / 4 * 64 + i % 4, column = left + x + j / 4 * 64 + j % 4;
      if (row < m && column < n) c[row * n + column] = sums[i][j];
    }
  }
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  const dim3 grid((n + side - 1) / side, (m + side - 1) / side);
  multiply<<<grid, block_size>>>(a, b, c, m, n, k);
}
