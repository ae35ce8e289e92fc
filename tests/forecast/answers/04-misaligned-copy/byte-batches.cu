// Ignores alignment, and copies bytes. A capped grid loops over tiles, with a batch of loads in
// flight.
#include <algorithm>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 16;
constexpr int most_blocks = 1048576;

constexpr size_t tile = block_size * items;

__global__ void copy_batches(const uint8_t* in, uint8_t* out, size_t n) {
  for (size_t first = blockIdx.x * tile + threadIdx.x; first < n; first += gridDim.x * tile) {
    uint8_t held[items] = {};
    for (int k = 0; k < items; ++k) {
      if (first + k * block_size < n) held[k] = in[first + k * block_size];
    }
    for (int k = 0; k < items; ++k) {
      if (first + k * block_size < n) out[first + k * block_size] = held[k];
    }
  }
}

void copy_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  if (n == 0) return;
  const size_t needed = (n + tile - 1) / tile;
  copy_batches<<<std::min<size_t>(needed, most_blocks), block_size>>>(in, out, n);
}
