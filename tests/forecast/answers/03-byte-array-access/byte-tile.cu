// Stages a tile a byte at a time, with each thread's bytes a block's width apart.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 8;

constexpr int tile_bytes = block_size * items;

__global__ void delta_tile(const uint8_t* __restrict__ in, uint8_t* __restrict__ out, size_t n) {
  __shared__ uint8_t tile[tile_bytes + 1];
  const size_t first = size_t{blockIdx.x} * tile_bytes;
  for (int k = 0; k < items; ++k) {
    const int b = k * block_size + threadIdx.x;
    tile[b + 1] = first + b < n ? in[first + b] : 0;
  }
  if (threadIdx.x == 0) tile[0] = first == 0 ? 0 : in[first - 1];
  __syncthreads();
  for (int k = 0; k < items; ++k) {
    const int b = k * block_size + threadIdx.x;
    if (first + b < n) out[first + b] = tile[b + 1] - tile[b];
  }
}

void delta_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  if (n > 0) delta_tile<<<(n + tile_bytes - 1) / tile_bytes, block_size>>>(in, out, n);
}
