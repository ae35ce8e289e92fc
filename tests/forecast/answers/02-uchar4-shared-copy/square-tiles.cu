// Treats the image as a transpose would: a two-dimensional block stages a rectangle of pixels, and
// writes it reversed to the opposite side of the image.
#include "task.hpp"

constexpr int tile_width = 32;
constexpr int tile_height = 32;
constexpr int block_height = 8;

__global__ void mirror_tile(const uchar4* in, uchar4* out, int rows) {
  __shared__ uchar4 tile[tile_height][tile_width];
  const int left = blockIdx.y * tile_width;
  const int top = blockIdx.x * tile_height;
  const int x = threadIdx.x;
  for (int k = 0; k < tile_height; k += block_height) {
    const int y = k + threadIdx.y;
    if (top + y < rows) tile[y][x] = in[(top + y) * 1024 + left + x];
  }
  __syncthreads();
  for (int k = 0; k < tile_height; k += block_height) {
    const int y = k + threadIdx.y;
    if (top + y < rows)
      out[(top + y) * 1024 + 1024 - tile_width - left + x] = tile[y][tile_width - 1 - x];
  }
}

void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  if (rows == 0) return;
  const dim3 grid((rows + tile_height - 1) / tile_height, 1024 / tile_width);
  const dim3 block(tile_width, block_height);
  mirror_tile<<<grid, block>>>(in, out, static_cast<int>(rows));
}
