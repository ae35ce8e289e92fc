// A block turns one square tile in shared memory, with `padding` spare columns. The launch asks for
// `spare_kib` more shared memory than it uses.

#include "task.hpp"

constexpr int side = 32;
constexpr int block_rows = 4;
constexpr int padding = 1;
constexpr int spare_kib = 0;

__global__ void turn_tile(const float* in, float* out, int rows, int columns, int across) {
  __shared__ float tile[side][side + padding];
  const int top = blockIdx.x / across * side, left = blockIdx.x % across * side;
  const int x = threadIdx.x;

#pragma unroll
  for (int k = 0; k < side; k += block_rows) {
    const int y = threadIdx.y + k;
    if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < side; k += block_rows) {
    const int y = threadIdx.y + k;
    if (top + x < rows && left + y < columns) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

void transpose(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const int across = (columns + side - 1) / side, down = (rows + side - 1) / side;
  turn_tile<<<across * down, dim3(side, block_rows), spare_kib * 1024>>>(in, out, rows, columns,
                                                                         across);
}
