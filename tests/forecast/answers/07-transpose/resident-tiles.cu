// A few blocks for each multiprocessor loop over oblong tiles. The threads are numbered in one
// dimension, and find their place in a tile by division.

#include <algorithm>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int tile_rows = 32;
constexpr int tile_columns = 64;
constexpr int blocks_per_sm = 8;
constexpr int unroll = 8;

__global__ void turn_tiles(const float* __restrict__ in, float* __restrict__ out, size_t rows,
                           size_t columns, size_t across, size_t tiles) {
  __shared__ float tile[tile_rows][tile_columns + 1];
  constexpr int items = tile_rows * tile_columns / block_size;
  for (size_t t = blockIdx.x; t < tiles; t += gridDim.x) {
    const size_t top = t / across * tile_rows, left = t % across * tile_columns;
#pragma unroll unroll
    for (int k = 0; k < items; ++k) {
      const unsigned i = k * block_size + threadIdx.x, r = i / tile_columns, c = i % tile_columns;
      const bool inside = top + r < rows && left + c < columns;
      tile[r][c] = inside ? in[(top + r) * columns + left + c] : 0.0f;
    }
    __syncthreads();
#pragma unroll unroll
    for (int k = 0; k < items; ++k) {
      const unsigned i = k * block_size + threadIdx.x, r = i % tile_rows, c = i / tile_rows;
      if (top + r < rows && left + c < columns) out[(left + c) * rows + top + r] = tile[r][c];
    }
    __syncthreads();
  }
}

void transpose(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  const size_t across = (columns + tile_columns - 1) / tile_columns;
  const size_t tiles = across * ((rows + tile_rows - 1) / tile_rows);
  const unsigned blocks = std::min<size_t>(tiles, multiprocessors * blocks_per_sm);
  turn_tiles<<<blocks, block_size>>>(in, out, rows, columns, across, tiles);
}
