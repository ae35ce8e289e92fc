// Each block scans its tile and leaves the tile's total. The host scans those totals in the same
// way, and a last kernel adds them to the output, which is thus written twice.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int rows = 8;

constexpr int tile = block_size * rows;

__global__ void scan_tiles(const uint32_t* in, uint32_t* out, size_t n, uint32_t* totals) {
  __shared__ uint32_t warp_sums[block_size / 32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const size_t first = size_t{blockIdx.x} * tile + warp * rows * 32 + lane;
  uint32_t values[rows], carry = 0;
#pragma unroll
  for (int k = 0; k < rows; ++k) values[k] = first + 32 * k < n ? in[first + 32 * k] : 0;
#pragma unroll
  for (uint32_t& value : values) {
    uint32_t through = value;
    for (int distance = 1; distance < 32; distance *= 2) {
      const uint32_t earlier = __shfl_up_sync(0xffffffff, through, distance);
      if (lane >= distance) through += earlier;
    }
    value = carry + through - value;
    carry += __shfl_sync(0xffffffff, through, 31);
  }
  if (lane == 0) warp_sums[warp] = carry;
  __syncthreads();

  uint32_t before = 0;
  for (int w = 0; w < warp; ++w) before += warp_sums[w];
  if (threadIdx.x == block_size - 1) totals[blockIdx.x] = before + carry;
#pragma unroll
  for (int k = 0; k < rows; ++k) {
    if (first + 32 * k < n) out[first + 32 * k] = before + values[k];
  }
}

__global__ void add_offsets(uint32_t* out, size_t n, const uint32_t* offsets) {
  const size_t first = size_t{blockIdx.x} * tile + threadIdx.x;
  const uint32_t offset = offsets[blockIdx.x];
  for (int k = 0; k < tile; k += block_size) {
    if (first + k < n) out[first + k] += offset;
  }
}

void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch) {
  if (n == 0) return;
  const unsigned tiles = (n + tile - 1) / tile;
  uint32_t* totals = static_cast<uint32_t*>(scratch);
  scan_tiles<<<tiles, block_size>>>(in, out, n, totals);
  if (tiles == 1) return;
  scan(totals, totals, tiles, totals + tiles);
  add_offsets<<<tiles, block_size>>>(out, n, totals);
}
