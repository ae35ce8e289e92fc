// Right: a long, thin matrix gets a thread for each place on its long side, and needs no tile.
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

// The elements of one place are neighbours in one matrix, and `length` apart in the other.
__global__ void turn_thin(const float* in, float* out, size_t length, unsigned width, bool tall) {
  for (size_t i = size_t{blockIdx.x} * 256 + threadIdx.x; i < length; i += gridDim.x * 256) {
    for (unsigned j = 0; j < width; ++j) {
      const size_t packed = i * width + j, spread = j * length + i;
      out[tall ? spread : packed] = in[tall ? packed : spread];
    }
  }
}

void transpose(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const bool tall = rows > columns;
  const size_t length = tall ? rows : columns, width = tall ? columns : rows;
  if (width <= 4 && length >= 100000) {
    turn_thin<<<4096, 256>>>(in, out, length, width, tall);
    return;
  }
  const unsigned down = (rows + 31) / 32, across = (columns + 31) / 32;
  turn<<<down * across, dim3(32, 8)>>>(in, out, rows, columns, across);
}
