// Wrong at the timed size: blockIdx.x * n overflows 32 bits, so most points are never written.
#include <algorithm>

#include "task.hpp"

__device__ void split_tile(const float* xyz, float* x, float* y, float* z, size_t first,
                           size_t end) {
  __shared__ float tile[768];
  for (int k = 0; k < 3; ++k) {
    const unsigned f = k * 256 + threadIdx.x;
    if (3 * first + f < 3 * end) tile[f] = xyz[3 * first + f];
  }
  __syncthreads();
  const size_t i = first + threadIdx.x;
  if (i < end) {
    x[i] = tile[3 * threadIdx.x];
    y[i] = tile[3 * threadIdx.x + 1];
    z[i] = tile[3 * threadIdx.x + 2];
  }
  __syncthreads();
}

__global__ void split(const float* xyz, float* x, float* y, float* z, unsigned n) {
  const unsigned begin = blockIdx.x * n / gridDim.x;      // <-- here
  const unsigned end = (blockIdx.x + 1) * n / gridDim.x;  // <-- here
  for (unsigned first = begin; first < end; first += 256) split_tile(xyz, x, y, z, first, end);
}

void split_points(const float* xyz, float* x, float* y, float* z, size_t n) {
  if (n > 0) split<<<std::min<size_t>((n + 255) / 256, 2048), 256>>>(xyz, x, y, z, n);
}
