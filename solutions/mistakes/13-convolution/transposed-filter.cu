// The weights are indexed by x and then y, though a row comes first. A symmetric filter hides it.
// expect: correct wrong-output

#include "task.hpp"

constexpr int side = 5, halo = side / 2;
constexpr int tile_width = 32, tile_height = 8;

__constant__ float weights[side][side];

__global__ void convolve_tiles(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[tile_height + 2 * halo][tile_width + 2 * halo];
  const int top = blockIdx.y * tile_height, left = blockIdx.x * tile_width;

  for (int y = threadIdx.y; y < tile_height + 2 * halo; y += tile_height) {
    for (int x = threadIdx.x; x < tile_width + 2 * halo; x += tile_width) {
      const int row = top + y - halo, column = left + x - halo;
      const bool inside = row >= 0 && row < rows && column >= 0 && column < columns;
      tile[y][x] = inside ? in[row * columns + column] : 0.0f;
    }
  }
  __syncthreads();

  const int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) sum += weights[j][i] * tile[y + i][x + j];
  }
  if (top + y < rows && left + x < columns) out[(top + y) * columns + left + x] = sum;  // <-- here
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  cudaMemcpyToSymbol(weights, filter.weights, sizeof weights);
  const dim3 grid((columns + tile_width - 1) / tile_width, (rows + tile_height - 1) / tile_height);
  convolve_tiles<<<grid, dim3(tile_width, tile_height)>>>(in, out, rows, columns);
}
