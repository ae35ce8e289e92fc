// The threads at each side of the block load the halo beside them, and none loads its corners.
// expect: safe uninitialized

#include "task.hpp"

constexpr int side = 5, halo = side / 2;
constexpr int tile_width = 32, tile_height = 8;

__constant__ float weights[side][side];

__device__ float pixel(const float* in, int row, int column, int rows, int columns) {
  const bool inside = row >= 0 && row < rows && column >= 0 && column < columns;
  return inside ? in[row * columns + column] : 0.0f;
}

__global__ void convolve_tiles(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[tile_height + 2 * halo][tile_width + 2 * halo];
  const int top = blockIdx.y * tile_height, left = blockIdx.x * tile_width;

  const int x = threadIdx.x, y = threadIdx.y;
  const auto load = [&](int down, int across) {
    tile[halo + down][halo + across] = pixel(in, top + down, left + across, rows, columns);
  };
  load(y, x);
  if (x < halo) load(y, x - halo);
  if (x >= tile_width - halo) load(y, x + halo);
  if (y < halo) load(y - halo, x);
  if (y >= tile_height - halo) load(y + halo, x);
  __syncthreads();

  float sum = 0;
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) sum += weights[i][j] * tile[y + i][x + j];  // <-- here
  }
  if (top + y < rows && left + x < columns) out[(top + y) * columns + left + x] = sum;
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  cudaMemcpyToSymbol(weights, filter.weights, sizeof weights);
  const dim3 grid((columns + tile_width - 1) / tile_width, (rows + tile_height - 1) / tile_height);
  convolve_tiles<<<grid, dim3(tile_width, tile_height)>>>(in, out, rows, columns);
}
