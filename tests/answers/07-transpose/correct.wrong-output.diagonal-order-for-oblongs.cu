// Wrong for large matrices that are not square: this diagonal order misses some of their tiles.
#include "task.hpp"

__device__ void turn_tile(const float* in, float* out, size_t rows, size_t columns, size_t top,
                          size_t left) {
  __shared__ float tile[32][33];
  const unsigned x = threadIdx.x;
  for (unsigned y = threadIdx.y; y < 32; y += 8)
    if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
  __syncthreads();
  for (unsigned y = threadIdx.y; y < 32; y += 8)
    if (top + x < rows && left + y < columns) out[(left + y) * rows + top + x] = tile[x][y];
}

__global__ void turn(const float* in, float* out, size_t rows, size_t columns, unsigned across) {
  turn_tile(in, out, rows, columns, blockIdx.x / across * 32, blockIdx.x % across * 32);
}

__global__ void turn_diagonally(const float* in, float* out, size_t rows, size_t columns) {
  const unsigned down = blockIdx.x, across = (blockIdx.x + blockIdx.y) % gridDim.x;  // <-- here
  turn_tile(in, out, rows, columns, down * 32, across * 32);
}

void transpose(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const unsigned down = (rows + 31) / 32, across = (columns + 31) / 32;
  if (rows >= 512 && columns >= 512) {
    turn_diagonally<<<dim3(across, down), dim3(32, 8)>>>(in, out, rows, columns);
  } else {
    turn<<<down * across, dim3(32, 8)>>>(in, out, rows, columns, across);
  }
}
