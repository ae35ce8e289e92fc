// Shared memory holds a tile without its halo, which is read from global memory where it is needed.
// The weights are in constant memory.

#include "task.hpp"

constexpr int block_x = 32;
constexpr int block_y = 32;

__constant__ float weights[5][5];

__global__ void filter_tile(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[block_y][block_x];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int r = blockIdx.y * block_y + ty, c = blockIdx.x * block_x + tx;
  const bool inside = r < rows && c < columns;
  tile[ty][tx] = inside ? in[r * columns + c] : 0.0f;
  __syncthreads();
  if (!inside) return;
  float sum = 0.0f;
  for (int i = -2; i <= 2; ++i) {
    for (int j = -2; j <= 2; ++j) {
      if (ty + i >= 0 && ty + i < block_y && tx + j >= 0 && tx + j < block_x)
        sum += weights[i + 2][j + 2] * tile[ty + i][tx + j];
      else if (r + i >= 0 && r + i < rows && c + j >= 0 && c + j < columns)
        sum += weights[i + 2][j + 2] * in[(r + i) * columns + c + j];
    }
  }
  out[r * columns + c] = sum;
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  cudaMemcpyToSymbolAsync(weights, filter.weights, sizeof filter.weights);
  const dim3 grid((columns + block_x - 1) / block_x, (rows + block_y - 1) / block_y);
  filter_tile<<<grid, dim3(block_x, block_y)>>>(in, out, rows, columns);
}
