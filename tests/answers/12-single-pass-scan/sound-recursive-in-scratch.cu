// Right, though in several passes: the tiles' totals are scanned in place by the same function.
#include "task.hpp"

// The sum of the values of the threads before this one, in a block of 256, and of all in `total`.
__device__ uint32_t block_scan(uint32_t value, uint32_t& total) {
  __shared__ uint32_t sums[8];
  uint32_t through = value;
  for (unsigned d = 1; d < 32; d *= 2) {
    const uint32_t earlier = __shfl_up_sync(~0u, through, d);
    if (threadIdx.x % 32 >= d) through += earlier;
  }
  if (threadIdx.x % 32 == 31) sums[threadIdx.x / 32] = through;
  __syncthreads();
  total = 0;
  for (unsigned w = 0; w < 8; total += sums[w++])
    if (w == threadIdx.x / 32) through += total;
  __syncthreads();
  return through - value;
}

__global__ void scan_tiles(const uint32_t* in, uint32_t* out, size_t n, uint32_t* totals) {
  const unsigned tile = blockIdx.x;
  const size_t first = size_t{tile} * 1024 + threadIdx.x;
  uint32_t v[4], total = 0, row;
  for (int k = 0; k < 4; ++k) v[k] = first + k * 256 < n ? in[first + k * 256] : 0;
  for (int k = 0; k < 4; ++k, total += row) v[k] = total + block_scan(v[k], row);
  for (int k = 0; k < 4; ++k)
    if (first + k * 256 < n) out[first + k * 256] = v[k];
  if (threadIdx.x == 0) totals[tile] = total;
}

__global__ void add_offsets(uint32_t* out, size_t n, const uint32_t* offsets) {
  const size_t first = size_t{blockIdx.x} * 1024 + threadIdx.x;
  for (int k = 0; k < 4; ++k)
    if (first + k * 256 < n) out[first + k * 256] += offsets[blockIdx.x];
}

void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch) {
  if (n == 0) return;
  const unsigned tiles = (n + 1023) / 1024;
  uint32_t* totals = static_cast<uint32_t*>(scratch);
  scan_tiles<<<tiles, 256>>>(in, out, n, totals);
  if (tiles == 1) return;
  scan(totals, totals, tiles, totals + tiles);
  add_offsets<<<tiles, 256>>>(out, n, totals);
}
