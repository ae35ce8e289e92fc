// A capped grid strides over the points, and each thread reads a point's fields straight from
// memory.
#include <algorithm>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int most_blocks = 1048576;
constexpr int load_first = 0;

__global__ void split_strided(const float* xyz, float* x, float* y, float* z, size_t n) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    if (load_first) {
      const float3 point = reinterpret_cast<const float3*>(xyz)[i];
      x[i] = point.x;
      y[i] = point.y;
      z[i] = point.z;
    } else {
      x[i] = xyz[3 * i];
      y[i] = xyz[3 * i + 1];
      z[i] = xyz[3 * i + 2];
    }
  }
}

void split_points(const float* xyz, float* x, float* y, float* z, size_t n) {
  if (n == 0) return;
  const size_t needed = (n + block_size - 1) / block_size;
  split_strided<<<std::min<size_t>(needed, most_blocks), block_size>>>(xyz, x, y, z, n);
}
