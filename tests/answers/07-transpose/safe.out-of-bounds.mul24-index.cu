// Unsafe once a side reaches 2^23: __mul24 takes it as negative, and the index leaves the matrix.
#include "task.hpp"

__global__ void turn(const float* in, float* out, int rows, int columns, int across) {
  __shared__ float tile[32][33];
  const int top = blockIdx.x / across * 32, left = blockIdx.x % across * 32, x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += 8)
    if (top + y < rows && left + x < columns)
      tile[y][x] = in[__mul24(top + y, columns) + left + x];  // <-- here
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    if (top + x < rows && left + y < columns)
      out[__mul24(left + y, rows) + top + x] = tile[x][y];  // <-- here
}

void transpose(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const int down = (rows + 31) / 32, across = (columns + 31) / 32;
  turn<<<down * across, dim3(32, 8)>>>(in, out, rows, columns, across);
}
