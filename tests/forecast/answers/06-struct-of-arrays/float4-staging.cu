// Loops over a tile's float4s to stage them, then each thread picks out its points.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 4;

__global__ void split(const float* xyz, float* x, float* y, float* z, size_t n) {
  __shared__ __align__(16) float tile[3 * block_size * items];
  size_t first = size_t{blockIdx.x} * block_size * items;
  int count = n - first < block_size * items ? n - first : block_size * items;
  const float* from = xyz + 3 * first;
  int vectors = 3 * count / 4;
  for (int j = threadIdx.x; j < vectors; j += block_size)
    ((float4*)tile)[j] = ((const float4*)from)[j];
  int f = 4 * vectors + threadIdx.x;
  if (f < 3 * count) tile[f] = from[f];
  __syncthreads();
  for (int p = threadIdx.x; p < count; p += block_size) {
    x[first + p] = tile[3 * p];
    y[first + p] = tile[3 * p + 1];
    z[first + p] = tile[3 * p + 2];
  }
}
void split_points(const float* xyz, float* x, float* y, float* z, size_t n) {
  if (n)
    split<<<(n + block_size * items - 1) / (block_size * items), block_size>>>(xyz, x, y, z, n);
}
