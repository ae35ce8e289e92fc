// A block loads a tile with its halo. Each thread makes `items` pixels, one below another, which
// share most of their reads of the tile.

#include "task.hpp"

constexpr int block_x = 32;
constexpr int block_y = 8;
constexpr int items = 4;

constexpr int height = block_y * items;

__global__ void filter_tile(const float* __restrict__ in, float* __restrict__ out, Filter filter,
                            int rows, int columns) {
  __shared__ float tile[height + 4][block_x + 4];
  const int top = blockIdx.y * height, left = blockIdx.x * block_x;
  for (int y = threadIdx.y; y < height + 4; y += block_y) {
    for (int x = threadIdx.x; x < block_x + 4; x += block_x) {
      const int r = top + y - 2, c = left + x - 2;
      tile[y][x] = r >= 0 && r < rows && c >= 0 && c < columns ? in[r * columns + c] : 0.0f;
    }
  }
  __syncthreads();

  const int x = threadIdx.x, y = threadIdx.y * items;
  float sums[items] = {};
#pragma unroll
  for (int k = 0; k < items; ++k) {
    for (int i = 0; i < 5; ++i) {
      for (int j = 0; j < 5; ++j) sums[k] += filter.weights[i][j] * tile[y + k + i][x + j];
    }
  }
#pragma unroll
  for (int k = 0; k < items; ++k) {
    if (top + y + k < rows && left + x < columns) out[(top + y + k) * columns + left + x] = sums[k];
  }
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const dim3 grid((columns + block_x - 1) / block_x, (rows + height - 1) / height);
  filter_tile<<<grid, dim3(block_x, block_y)>>>(in, out, filter, rows, columns);
}
