#include "task.hpp"

constexpr unsigned block_size = 1024;
constexpr unsigned warps = block_size / 32;
constexpr unsigned loads = 4;  // Of four elements each, for each thread.
constexpr unsigned tile_size = block_size * loads * 4;
constexpr unsigned all_lanes = 0xffffffff;

// Lane 0 gets the sum of the warp's values. They move between registers, through no memory.
__device__ uint32_t warp_sum(uint32_t value) {
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(all_lanes, value, distance);
  }
  return value;
}

__global__ void __launch_bounds__(block_size)
    sum_tiles(const uint32_t* in, uint32_t* total, size_t n) {
  __shared__ uint32_t warp_sums[warps];
  const unsigned t = threadIdx.x, lane = t % 32, warp = t / 32;
  const size_t first = size_t{blockIdx.x} * tile_size;

  uint32_t own = 0;
  if (first + tile_size <= n) {
    //! [load_tile]
    // All of the tile is asked for before any of it is added.
    const uint4* tile = reinterpret_cast<const uint4*>(in + first);
    uint4 loaded[loads];
#pragma unroll
    for (unsigned k = 0; k < loads; ++k) {
      loaded[k] = tile[k * block_size + t];  // global load: 16 sectors
    }
#pragma unroll
    for (const uint4& four : loaded) own += four.x + four.y + four.z + four.w;
    //! [load_tile]
  } else {
    for (size_t i = first + t; i < n; i += block_size) own += in[i];
  }

  own = warp_sum(own);
  if (lane == 0) warp_sums[warp] = own;
  __syncthreads();
  if (warp == 0) {
    const uint32_t block_sum = warp_sum(lane < warps ? warp_sums[lane] : 0);
    if (lane == 0) atomicAdd(total, block_sum);
  }
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  cudaMemsetAsync(total, 0, sizeof(uint32_t));
  if (n == 0) return;
  const unsigned tiles = (n + tile_size - 1) / tile_size;
  sum_tiles<<<tiles, block_size>>>(in, total, n);
}
