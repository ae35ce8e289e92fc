// Wrong for squares of side 128, 192 and so on, such as the timed one: their kernel turns each tile
// but leaves it in place, which is right only on the diagonal.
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
  turn_tile(in, out, rows, columns, size_t{blockIdx.x / across} * 32,
            size_t{blockIdx.x % across} * 32);
}

__global__ void turn_square(const float* in, float* out, size_t side) {
  __shared__ float tile[64][65];
  const size_t top = blockIdx.y * 64, left = blockIdx.x * 64;
  for (unsigned y = threadIdx.y; y < 64; y += 4)
    tile[y][threadIdx.x] = in[(top + y) * side + left + threadIdx.x];
  __syncthreads();
  for (unsigned y = threadIdx.y; y < 64; y += 4)
    out[(top + y) * side + left + threadIdx.x] = tile[threadIdx.x][y];  // <-- here
}

void transpose(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  if (rows == columns && rows % 64 == 0) {
    turn_square<<<dim3(rows / 64, rows / 64), dim3(64, 4)>>>(in, out, rows);
    return;
  }
  const unsigned across = (columns + 31) / 32;
  turn<<<(rows + 31) / 32 * across, dim3(32, 8)>>>(in, out, rows, columns, across);
}
