#include "task.hpp"

constexpr int side = 5, halo = side / 2;
constexpr int tile_width = 64, block_rows = 4, rows_each = 8;
constexpr int tile_height = block_rows * rows_each;
constexpr int full_width = tile_width + 2 * halo, full_height = tile_height + 2 * halo;
static_assert(full_height % block_rows == 0);

__global__ void convolve_tiles(const float* in, float* out, Filter filter, int rows, int columns) {
  __shared__ float tile[full_height][full_width];
  const int top = blockIdx.y * tile_height, left = blockIdx.x * tile_width;

  // The tile is wider than the block, so the first few threads fill a second column of it.
  for (int x = threadIdx.x; x < full_width; x += tile_width) {
#pragma unroll
    for (int k = 0; k < full_height / block_rows; ++k) {
      const int y = threadIdx.y + k * block_rows;
      const int row = top + y - halo, column = left + x - halo;
      const bool inside = row >= 0 && row < rows && column >= 0 && column < columns;
      tile[y][x] = inside ? in[row * columns + column] : 0.0f;
    }
  }
  __syncthreads();

  // The loops unroll, so the window is in registers. Each of its rows serves up to five results.
  const int x = threadIdx.x, first = threadIdx.y * rows_each;
  float window[rows_each + 2 * halo][side];
#pragma unroll
  for (int y = 0; y < rows_each + 2 * halo; ++y) {
    for (int j = 0; j < side; ++j) window[y][j] = tile[first + y][x + j];
  }
#pragma unroll
  for (int y = 0; y < rows_each; ++y) {
    float sum = 0;
    for (int i = 0; i < side; ++i) {
      for (int j = 0; j < side; ++j) sum += filter.weights[i][j] * window[y + i][j];
    }
    const int row = top + first + y, column = left + x;
    if (row < rows && column < columns) out[row * columns + column] = sum;
  }
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const dim3 grid((columns + tile_width - 1) / tile_width, (rows + tile_height - 1) / tile_height);
  convolve_tiles<<<grid, dim3(tile_width, block_rows)>>>(in, out, filter, rows, columns);
}
