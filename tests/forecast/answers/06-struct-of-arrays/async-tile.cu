// Whole tiles arrive by cp.async, and a second kernel takes the points that are left. Spare shared
// memory cuts the occupancy.
#include <cuda_pipeline.h>

#include "task.hpp"

constexpr int block_size = 128;
constexpr int items = 4;
constexpr int width = 4;
constexpr int spare_kib = 0;

constexpr int tile_points = block_size * items;

__global__ void split_async(const float* xyz, float* x, float* y, float* z) {
  alignas(16) __shared__ float tile[3 * tile_points];
  const size_t first = size_t{blockIdx.x} * tile_points;
  for (int f = width * threadIdx.x; f < 3 * tile_points; f += width * block_size) {
    __pipeline_memcpy_async(tile + f, xyz + 3 * first + f, width * sizeof(float));
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  for (int k = 0; k < items; ++k) {
    const int p = k * block_size + threadIdx.x;
    x[first + p] = tile[3 * p];
    y[first + p] = tile[3 * p + 1];
    z[first + p] = tile[3 * p + 2];
  }
}

__global__ void split_rest(const float* xyz, float* x, float* y, float* z, size_t first, size_t n) {
  for (size_t i = first + threadIdx.x; i < n; i += blockDim.x) {
    x[i] = xyz[3 * i];
    y[i] = xyz[3 * i + 1];
    z[i] = xyz[3 * i + 2];
  }
}

void split_points(const float* xyz, float* x, float* y, float* z, size_t n) {
  const size_t tiles = n / tile_points;
  if (tiles > 0) split_async<<<tiles, block_size, spare_kib * 1024>>>(xyz, x, y, z);
  if (n % tile_points > 0) split_rest<<<1, 256>>>(xyz, x, y, z, tiles * tile_points, n);
}
