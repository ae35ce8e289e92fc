// A block has a thread for each pixel of its tile, and loads the tile with its halo in a loop. The
// weights are in constant memory.

#include "task.hpp"

constexpr int block_x = 16;
constexpr int block_y = 16;

__constant__ float weights[5][5];

__global__ void filter_tile(const float* in, float* out, int rows, int columns) {
  constexpr int width = block_x + 4, height = block_y + 4;
  __shared__ float tile[height][width];
  const int top = blockIdx.y * block_y, left = blockIdx.x * block_x;
  for (int k = threadIdx.y * block_x + threadIdx.x; k < width * height; k += block_x * block_y) {
    const int r = top + k / width - 2, c = left + k % width - 2;
    const bool inside = r >= 0 && r < rows && c >= 0 && c < columns;
    tile[k / width][k % width] = inside ? in[r * columns + c] : 0.0f;
  }
  __syncthreads();

  const int row = top + threadIdx.y, column = left + threadIdx.x;
  if (row >= rows || column >= columns) return;
  float sum = 0.0f;
  for (int i = 0; i < 5; ++i) {
    for (int j = 0; j < 5; ++j) sum += weights[i][j] * tile[threadIdx.y + i][threadIdx.x + j];
  }
  out[row * columns + column] = sum;
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  cudaMemcpyToSymbolAsync(weights, filter.weights, sizeof filter.weights);
  const dim3 grid((columns + block_x - 1) / block_x, (rows + block_y - 1) / block_y);
  filter_tile<<<grid, dim3(block_x, block_y)>>>(in, out, rows, columns);
}
