// Caps the grid, and launches as often as it takes to cover the array. It may clear the output
// first.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 4;
constexpr int most_blocks = 8192;
constexpr int clear_first = 0;

constexpr size_t tile = block_size * items;

__global__ void copy_slice(const float* __restrict__ in, float* __restrict__ out, unsigned n) {
#pragma unroll
  for (int k = 0; k < items; ++k) {
    const unsigned i = (blockIdx.x * items + k) * block_size + threadIdx.x;
    if (i < n) out[i] = in[i];
  }
}

void copy_floats(const float* in, float* out, size_t n) {
  if (n == 0) return;
  if (clear_first) cudaMemsetAsync(out, 0, n * sizeof(float));
  const size_t slice = most_blocks * tile;
  for (size_t first = 0; first < n; first += slice) {
    const size_t count = n - first < slice ? n - first : slice;
    copy_slice<<<(count + tile - 1) / tile, block_size>>>(in + first, out + first, count);
  }
}
