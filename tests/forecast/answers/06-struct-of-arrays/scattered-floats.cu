// Loads floats in order, and sends each to its array by a 64-bit division and modulo.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 4;
constexpr int constant_divisor = 1;

__global__ void scatter(const float* __restrict__ xyz, float* x, float* y, float* z, size_t floats,
                        size_t fields) {
  const size_t divisor = constant_divisor ? 3 : fields;
  const size_t first = size_t{blockIdx.x} * block_size * items + threadIdx.x;
  float held[items] = {};
#pragma unroll
  for (int k = 0; k < items; ++k) {
    if (first + k * block_size < floats) held[k] = xyz[first + k * block_size];
  }
#pragma unroll
  for (int k = 0; k < items; ++k) {
    const size_t f = first + k * block_size;
    const size_t field = f % divisor;
    float* to = field == 0 ? x : field == 1 ? y : z;
    if (f < floats) to[f / divisor] = held[k];
  }
}

void split_points(const float* xyz, float* x, float* y, float* z, size_t n) {
  if (n == 0) return;
  const size_t tile = block_size * items;
  scatter<<<(3 * n + tile - 1) / tile, block_size>>>(xyz, x, y, z, 3 * n, 3);
}
