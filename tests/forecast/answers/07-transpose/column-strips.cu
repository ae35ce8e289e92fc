// A block walks down several padded tiles, with two barriers for each.
#include "task.hpp"
constexpr int side = 32;
constexpr int block_rows = 8;
constexpr int tiles = 4;
__global__ void turn(const float* in, float* out, size_t rows, size_t cols, unsigned across) {
  __shared__ float t[side][side + 1];
  size_t left = size_t(blockIdx.x % across) * side,
         top = size_t(blockIdx.x / across) * side * tiles;
  int x = threadIdx.x;
  for (int s = 0; s < tiles && top < rows; ++s, top += side) {
    for (int k = 0; k < side; k += block_rows) {
      int y = k + threadIdx.y;
      if (top + y < rows && left + x < cols) t[y][x] = in[(top + y) * cols + left + x];
    }
    __syncthreads();
    for (int k = 0; k < side; k += block_rows) {
      int y = k + threadIdx.y;
      if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = t[x][y];
    }
    __syncthreads();
  }
}
void transpose(const float* in, float* out, size_t rows, size_t columns) {
  if (!rows || !columns) return;
  unsigned across = (columns + side - 1) / side, down = (rows + side * tiles - 1) / (side * tiles);
  turn<<<across * down, dim3(side, block_rows)>>>(in, out, rows, columns, across);
}
