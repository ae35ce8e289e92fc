// No atomics: each block leaves its tile's sum in a buffer, and the host launches the same kernel
// on those sums until one is left.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 4;

constexpr int tile = block_size * items;

// Each round's sums follow the last round's, and together they are under twice the first round's.
__device__ uint32_t partial_sums[2 * (1 << 27) / tile];

__global__ void sum_tiles(const uint32_t* in, uint32_t* sums, size_t n) {
  __shared__ uint32_t warp_sums[block_size / 32];
  const size_t first = size_t{blockIdx.x} * tile + threadIdx.x;
  uint32_t own = 0;
  for (int k = 0; k < items; ++k) {
    if (first + k * block_size < n) own += in[first + k * block_size];
  }
  for (int distance = 16; distance > 0; distance /= 2) {
    own += __shfl_down_sync(0xffffffff, own, distance);
  }
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = own;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < block_size / 32; ++warp) own += warp_sums[warp];
  sums[blockIdx.x] = own;
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  uint32_t* sums = nullptr;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&sums), partial_sums);
  while (n > tile) {
    const unsigned tiles = (n + tile - 1) / tile;
    sum_tiles<<<tiles, block_size>>>(in, sums, n);
    in = sums;
    sums += tiles;
    n = tiles;
  }
  sum_tiles<<<1, block_size>>>(in, total, n);
}
