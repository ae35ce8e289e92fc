// Loads a tile's floats in order, a batch at a time, and sorts them into three shared arrays on the
// way in. After the barrier, each array is copied out.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int points = 2;
constexpr int batch = 6;

constexpr int tile_points = block_size * points;

__global__ void split(const float* xyz, float* x, float* y, float* z, int n) {
  __shared__ float field[3][tile_points];
  const int first = blockIdx.x * tile_points;
  const int count = min(tile_points, n - first);
#pragma unroll 1
  for (int start = threadIdx.x; start < 3 * count; start += batch * block_size) {
    float value[batch];
    for (int k = 0; k < batch; ++k) {
      const int f = start + k * block_size;
      value[k] = f < 3 * count ? xyz[3 * first + f] : 0;
    }
    for (int k = 0; k < batch; ++k) {
      const int f = start + k * block_size;
      if (f < 3 * count) field[f % 3][f / 3] = value[k];
    }
  }
  __syncthreads();
  for (int p = threadIdx.x; p < count; p += block_size) {
    x[first + p] = field[0][p];
    y[first + p] = field[1][p];
    z[first + p] = field[2][p];
  }
}

void split_points(const float* xyz, float* x, float* y, float* z, size_t n) {
  if (n == 0) return;
  const unsigned blocks = (n + tile_points - 1) / tile_points;
  split<<<blocks, block_size>>>(xyz, x, y, z, static_cast<int>(n));
}
