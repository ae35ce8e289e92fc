// One kernel copies the image into a frame of zeros, so that the second tests no bounds as it
// reads.

#include "task.hpp"

constexpr int block_x = 16;
constexpr int block_y = 16;

__device__ float padded[(1 << 26) + 8 * 65536];

__global__ void pad(const float* in, int rows, int columns) {
  const int r = blockIdx.y * block_y + threadIdx.y, c = blockIdx.x * block_x + threadIdx.x;
  if (r >= rows + 4 || c >= columns + 4) return;
  const bool inside = r >= 2 && r < rows + 2 && c >= 2 && c < columns + 2;
  padded[r * (columns + 4) + c] = inside ? in[(r - 2) * columns + c - 2] : 0.0f;
}

__global__ void filter_padded(float* out, Filter filter, int rows, int columns) {
  const int r = blockIdx.y * block_y + threadIdx.y, c = blockIdx.x * block_x + threadIdx.x;
  if (r >= rows || c >= columns) return;
  float sum = 0.0f;
  for (int i = 0; i < 5; ++i)
    for (int j = 0; j < 5; ++j)
      sum += filter.weights[i][j] * padded[(r + i) * (columns + 4) + c + j];
  out[r * columns + c] = sum;
}

dim3 grid_over(size_t rows, size_t columns) {
  return dim3((columns + block_x - 1) / block_x, (rows + block_y - 1) / block_y);
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const dim3 block(block_x, block_y);
  pad<<<grid_over(rows + 4, columns + 4), block>>>(in, rows, columns);
  filter_padded<<<grid_over(rows, columns), block>>>(out, filter, rows, columns);
}
