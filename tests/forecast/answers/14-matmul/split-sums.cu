// Each sum is split among `splits` blocks, which add to `c` atomically. A thread makes `items` x
// `items` elements of a square tile, 16 apart.

#include "task.hpp"

constexpr int items = 4;
constexpr int splits = 2;

constexpr int lanes = 16, side = lanes * items;

__global__ void add_part(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[side][lanes], b_tile[lanes][side];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * side + ty, column = blockIdx.x * side + tx;
  float sums[items][items] = {};
  for (int first = blockIdx.z * lanes; first < k; first += splits * lanes) {
    for (int s = 0; s < side; s += lanes) {
      a_tile[ty + s][tx] = row + s < m && first + tx < k ? a[(row + s) * k + first + tx] : 0.0f;
      b_tile[ty][tx + s] =
          first + ty < k && column + s < n ? b[(first + ty) * n + column + s] : 0.0f;
    }
    __syncthreads();
#pragma unroll
    for (int l = 0; l < lanes; ++l)
      for (int i = 0; i < items; ++i)
        for (int j = 0; j < items; ++j)
          sums[i][j] += a_tile[ty + i * lanes][l] * b_tile[l][tx + j * lanes];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < items; ++i) {
#pragma unroll
    for (int j = 0; j < items; ++j) {
      const int y = row + i * lanes, x = column + j * lanes;
      if (y < m && x < n) atomicAdd(&c[y * n + x], sums[i][j]);
    }
  }
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  cudaMemsetAsync(c, 0, m * n * sizeof(float));
  const dim3 grid((n + side - 1) / side, (m + side - 1) / side, splits);
  add_part<<<grid, dim3(lanes, lanes)>>>(a, b, c, m, n, k);
}
