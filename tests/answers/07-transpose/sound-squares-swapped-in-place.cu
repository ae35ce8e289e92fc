// Right: a large square is copied, and then each pair of mirrored tiles is swapped by one block.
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

__global__ void copy(const float4* in, float4* out) {
  const size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  out[i] = in[i];
}

__global__ void swap_tiles(float* matrix, size_t side) {
  __shared__ float upper[32][33], lower[32][33];
  if (blockIdx.y > blockIdx.x) return;
  float* a = matrix + blockIdx.y * 32 * side + blockIdx.x * 32;
  float* b = matrix + blockIdx.x * 32 * side + blockIdx.y * 32;
  const unsigned x = threadIdx.x;
  for (unsigned y = threadIdx.y; y < 32; y += 8) {
    upper[y][x] = a[y * side + x];
    lower[y][x] = b[y * side + x];
  }
  __syncthreads();
  for (unsigned y = threadIdx.y; y < 32; y += 8) {
    a[y * side + x] = lower[x][y];
    if (a != b) b[y * side + x] = upper[x][y];
  }
}

void transpose(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const unsigned down = (rows + 31) / 32, across = (columns + 31) / 32;
  if (rows == columns && rows % 32 == 0 && rows >= 512) {
    copy<<<down * across, 256>>>((const float4*)in, (float4*)out);
    swap_tiles<<<dim3(across, down), dim3(32, 8)>>>(out, rows);
  } else {
    turn<<<down * across, dim3(32, 8)>>>(in, out, rows, columns, across);
  }
}
