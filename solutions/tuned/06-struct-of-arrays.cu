#include "task.hpp"

constexpr int block_threads = 128;
constexpr int points_per_thread = 2;
constexpr int tile_points = block_threads * points_per_thread;

//! [split_tile]
// One block splits one whole tile, so no access needs a guard.
__global__ void split_tile(const float* xyz, float* x, float* y, float* z) {
  __shared__ float tile[3 * tile_points];
  const size_t first = size_t{blockIdx.x} * tile_points;
  for (int k = 0; k < 3 * points_per_thread; ++k) {
    const int f = k * block_threads + threadIdx.x;
    tile[f] = xyz[3 * first + f];  // global load: 4 sectors
  }
  __syncthreads();

  float* const planes[] = {x + first, y + first, z + first};
  for (int axis = 0; axis < 3; ++axis) {
    for (int k = 0; k < points_per_thread; ++k) {
      const int p = k * block_threads + threadIdx.x;
      planes[axis][p] = tile[3 * p + axis];  // shared load: 1 wavefront, global store: 4 sectors
    }
  }
}
//! [split_tile]

// One thread for each point after the last whole tile.
__global__ void split_rest(const float* xyz, float* x, float* y, float* z, size_t first) {
  const size_t p = first + threadIdx.x;
  x[p] = xyz[3 * p];
  y[p] = xyz[3 * p + 1];
  z[p] = xyz[3 * p + 2];
}

void split_points(const float* xyz, float* x, float* y, float* z, size_t n) {
  const size_t tiles = n / tile_points, rest = n % tile_points;
  if (tiles > 0) split_tile<<<tiles, block_threads>>>(xyz, x, y, z);
  if (rest > 0) split_rest<<<1, rest>>>(xyz, x, y, z, n - rest);
}
