// A launch for each coordinate of each slice, so the input is read three times. A small slice is
// still in L2 for the second and third.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 2;
constexpr int slice_points = 33554432;

__global__ void take_field(const float* __restrict__ from, float* __restrict__ to, int n) {
  const int first = blockIdx.x * block_size * items + threadIdx.x;
#pragma unroll
  for (int k = 0; k < items; ++k) {
    const int i = first + k * block_size;
    if (i < n) to[i] = from[3 * i];
  }
}

void split_points(const float* xyz, float* x, float* y, float* z, size_t n) {
  float* const fields[] = {x, y, z};
  const size_t tile = block_size * items;
  for (size_t first = 0; first < n; first += slice_points) {
    const size_t count = n - first < slice_points ? n - first : slice_points;
    for (int field = 0; field < 3; ++field) {
      take_field<<<(count + tile - 1) / tile, block_size>>>(xyz + 3 * first + field,
                                                            fields[field] + first, count);
    }
  }
}
