// Stages a tile in a loop, with each point padded in shared memory. Wide points meet on a bank, and
// cut the occupancy.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 1;
constexpr int point_floats = 4;

constexpr int tile_points = block_size * items;

__global__ void split_padded(const float* xyz, float* x, float* y, float* z, size_t n) {
  __shared__ float tile[tile_points][point_floats];
  const size_t first = size_t{blockIdx.x} * tile_points;
  const int count = n - first < tile_points ? n - first : tile_points;
  for (int f = threadIdx.x; f < 3 * count; f += block_size) tile[f / 3][f % 3] = xyz[3 * first + f];
  __syncthreads();
  for (int p = threadIdx.x; p < count; p += block_size) {
    x[first + p] = tile[p][0];
    y[first + p] = tile[p][1];
    z[first + p] = tile[p][2];
  }
}

void split_points(const float* xyz, float* x, float* y, float* z, size_t n) {
  if (n > 0) split_padded<<<(n + tile_points - 1) / tile_points, block_size>>>(xyz, x, y, z, n);
}
