// Each warp stages its own points through registers, and needs only __syncwarp.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 2;

__global__ void split(const float* xyz, float* x, float* y, float* z, size_t n) {
  __shared__ float tiles[block_size / 32][96 * items];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  size_t first = (size_t{blockIdx.x} * block_size + 32 * warp) * items;
  float v[3 * items];
#pragma unroll
  for (int k = 0; k < 3 * items; ++k) {
    size_t f = 3 * first + 32 * k + lane;
    v[k] = f < 3 * n ? xyz[f] : 0;
  }
#pragma unroll
  for (int k = 0; k < 3 * items; ++k) tiles[warp][32 * k + lane] = v[k];
  __syncwarp();
  for (int k = 0; k < items; ++k) {
    int p = 32 * k + lane;
    if (first + p >= n) break;
    x[first + p] = tiles[warp][3 * p];
    y[first + p] = tiles[warp][3 * p + 1];
    z[first + p] = tiles[warp][3 * p + 2];
  }
}
void split_points(const float* xyz, float* x, float* y, float* z, size_t n) {
  if (n)
    split<<<(n + block_size * items - 1) / (block_size * items), block_size>>>(xyz, x, y, z, n);
}
