// Each thread reads its 25 pixels from global memory. With `down`, a warp's lanes run down a
// column.

#include "task.hpp"

constexpr int block_x = 16;
constexpr int block_y = 16;
constexpr int down = 0;

__global__ void filter_pixels(const float* in, float* out, Filter filter, int rows, int columns) {
  const int x = blockIdx.x * block_x + threadIdx.x, y = blockIdx.y * block_y + threadIdx.y;
  const int row = down ? x : y, column = down ? y : x;
  if (row >= rows || column >= columns) return;
  float sum = 0.0f;
  for (int i = 0; i < 5; ++i) {
    for (int j = 0; j < 5; ++j) {
      const int r = row + i - 2, c = column + j - 2;
      if (r >= 0 && r < rows && c >= 0 && c < columns)
        sum += filter.weights[i][j] * in[r * columns + c];
    }
  }
  out[row * columns + column] = sum;
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const size_t width = down ? rows : columns, height = down ? columns : rows;
  const dim3 grid((width + block_x - 1) / block_x, (height + block_y - 1) / block_y);
  filter_pixels<<<grid, dim3(block_x, block_y)>>>(in, out, filter, rows, columns);
}
