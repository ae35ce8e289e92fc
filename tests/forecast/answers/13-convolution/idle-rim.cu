// A block has a thread for each pixel that it loads. The threads of the halo then have nothing to
// do.

#include "task.hpp"

constexpr int block_x = 32;
constexpr int block_y = 32;

constexpr int inner_x = block_x - 4, inner_y = block_y - 4;

__global__ void filter_tile(const float* in, float* out, Filter filter, int rows, int columns) {
  __shared__ float tile[block_y][block_x];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * inner_y + y - 2, column = blockIdx.x * inner_x + x - 2;
  const bool inside = row >= 0 && row < rows && column >= 0 && column < columns;
  tile[y][x] = inside ? in[row * columns + column] : 0.0f;
  __syncthreads();

  if (!inside || x < 2 || x >= block_x - 2 || y < 2 || y >= block_y - 2) return;
  float sum = 0.0f;
  for (int i = 0; i < 5; ++i) {
    for (int j = 0; j < 5; ++j) sum += filter.weights[i][j] * tile[y + i - 2][x + j - 2];
  }
  out[row * columns + column] = sum;
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const dim3 grid((columns + inner_x - 1) / inner_x, (rows + inner_y - 1) / inner_y);
  filter_tile<<<grid, dim3(block_x, block_y)>>>(in, out, filter, rows, columns);
}
