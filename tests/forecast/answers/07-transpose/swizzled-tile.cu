// A tile has no spare column: an element's column is XORed with the low bits of its row instead.
// `swizzle` is how many different values those bits take.
#include "task.hpp"

constexpr int side = 32;
constexpr int block_rows = 8;
constexpr int swizzle = 32;

__global__ void turn(const float* in, float* out, size_t rows, size_t columns, unsigned across) {
  __shared__ float tile[side][side];
  const size_t top = size_t(blockIdx.x / across) * side;
  const size_t left = size_t(blockIdx.x % across) * side;
  const int x = threadIdx.x;
#pragma unroll
  for (int k = 0; k < side; k += block_rows) {
    const int y = threadIdx.y + k;
    if (top + y < rows && left + x < columns)
      tile[y][x ^ (y % swizzle)] = in[(top + y) * columns + left + x];
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < side; k += block_rows) {
    const int y = threadIdx.y + k;
    if (left + y < columns && top + x < rows)
      out[(left + y) * rows + top + x] = tile[x][y ^ (x % swizzle)];
  }
}

void transpose(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const unsigned across = (columns + side - 1) / side;
  const unsigned down = (rows + side - 1) / side;
  turn<<<across * down, dim3(side, block_rows)>>>(in, out, rows, columns, across);
}
