// Lesson 13: each pixel becomes a weighted sum of the 5 x 5 pixels around it, with zeros outside.
// Read lessons/13-convolution/lesson.md, then run: ./warplab check 13

#include "task.hpp"

constexpr int side = 5, halo = side / 2;
constexpr int tile_width = 32, block_rows = 8;
// TODO (last): once it is right, give each thread several results, and let them share their loads.
constexpr int rows_each = 1;
constexpr int tile_height = block_rows * rows_each;

// `filter` is an argument, so its weights are already in constant memory.
__global__ void convolve_tiles(const float* in, float* out, Filter filter, int rows, int columns) {
  // This block's results start at row `top` and column `left`.
  const int top = blockIdx.y * tile_height, left = blockIdx.x * tile_width;

  // TODO (start here): declare a tile in shared memory, with room for a halo on all four sides.
  // TODO: fill all of it, with zeros where it lies outside the image, and wait until it is full.

  const int x = threadIdx.x, first = threadIdx.y * rows_each;
#pragma unroll
  for (int y = 0; y < rows_each; ++y) {
    const int row = top + first + y, column = left + x;
    if (row < rows && column < columns) {
      // TODO: this is only the middle term. Add up all 25, from the tile.
      out[row * columns + column] = filter.weights[halo][halo] * in[row * columns + column];
    }
  }
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const dim3 grid((columns + tile_width - 1) / tile_width, (rows + tile_height - 1) / tile_height);
  convolve_tiles<<<grid, dim3(tile_width, block_rows)>>>(in, out, filter, rows, columns);
}
