// Each thread loads a run of neighbouring points into registers, and stores their fields singly.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 2;

__global__ void split_chunks(const float* __restrict__ xyz, float* __restrict__ x,
                             float* __restrict__ y, float* __restrict__ z, size_t n) {
  const size_t first = (size_t{blockIdx.x} * block_size + threadIdx.x) * items;
  float held[3 * items] = {};
  for (int f = 0; f < 3 * items; ++f) {
    if (first + f / 3 < n) held[f] = xyz[3 * first + f];
  }
  for (int k = 0; k < items; ++k) {
    if (first + k < n) {
      x[first + k] = held[3 * k];
      y[first + k] = held[3 * k + 1];
      z[first + k] = held[3 * k + 2];
    }
  }
}

void split_points(const float* xyz, float* x, float* y, float* z, size_t n) {
  if (n == 0) return;
  const size_t tile = block_size * items;
  split_chunks<<<(n + tile - 1) / tile, block_size>>>(xyz, x, y, z, n);
}
