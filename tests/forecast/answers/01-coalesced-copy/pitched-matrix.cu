// Reuses a copy of a pitched matrix, which finds each float's row and column by 64-bit division.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 1;
constexpr int row_floats = 1000;

__global__ void copy_matrix(const float* in, float* out, size_t n, size_t width, size_t pitch) {
  const size_t first = size_t{blockIdx.x} * block_size * items + threadIdx.x;
  float held[items] = {};
#pragma unroll
  for (int k = 0; k < items; ++k) {
    const size_t i = first + k * block_size;
    if (i < n) held[k] = in[i / width * pitch + i % width];
  }
#pragma unroll
  for (int k = 0; k < items; ++k) {
    const size_t i = first + k * block_size;
    if (i < n) out[i] = held[k];
  }
}

void copy_floats(const float* in, float* out, size_t n) {
  if (n == 0) return;
  const size_t tile = block_size * items;
  copy_matrix<<<(n + tile - 1) / tile, block_size>>>(in, out, n, row_floats, row_floats);
}
