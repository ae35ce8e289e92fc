// Right: a resident grid, sized once, divides the tiles into runs that differ by at most one.
#include "task.hpp"

// Splits up to 256 points, from point `first` on.
__device__ void split_tile(const float* xyz, float* x, float* y, float* z, size_t first, size_t n) {
  __shared__ float tile[768];
  const unsigned t = threadIdx.x;
  for (int k = 0; k < 3; ++k)
    if (3 * first + k * 256 + t < 3 * n) tile[k * 256 + t] = xyz[3 * first + k * 256 + t];
  __syncthreads();
  if (first + t < n) {
    x[first + t] = tile[3 * t];
    y[first + t] = tile[3 * t + 1];
    z[first + t] = tile[3 * t + 2];
  }
}

__global__ void split(const float* xyz, float* x, float* y, float* z, size_t n) {
  const size_t tiles = (n + 255) / 256, each = tiles / gridDim.x, extra = tiles % gridDim.x;
  const size_t begin = blockIdx.x * each + min(size_t{blockIdx.x}, extra);
  const size_t end = begin + each + (blockIdx.x < extra);
  for (size_t tile = begin; tile < end; ++tile) {
    split_tile(xyz, x, y, z, tile * 256, n);
    __syncthreads();
  }
}

void split_points(const float* xyz, float* x, float* y, float* z, size_t n) {
  static const int blocks = [] {
    int multiprocessors = 0, each = 0;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, split, 256, 0);
    return multiprocessors * each;
  }();
  split<<<blocks, 256>>>(xyz, x, y, z, n);
}
