// Deadlocks above 4,194,304 elements: block 0's second tile waits for block 2,047, which cannot
// start until a block ends.
#include <algorithm>

#include "task.hpp"

constexpr unsigned tile_size = 2048;  // Eight rows of 32 for each of eight warps.

using State = unsigned long long;  // Status above value: 0 is empty, 1 an aggregate, 2 a prefix.

__device__ uint32_t look_back(volatile State* states, unsigned tile, uint32_t own) {
  states[tile] = State{1} << 32 | own;
  uint32_t before = 0;
  for (int other = int(tile) - 1; other >= 0; --other) {
    State state;
    do state = states[other];
    while (state >> 32 == 0);
    before += uint32_t(state);
    if (state >> 32 == 2) break;
  }
  states[tile] = State{2} << 32 | uint32_t(before + own);
  return before;
}

__device__ void scan_tile(const uint32_t* in, uint32_t* out, size_t n, State* states,
                          unsigned tile) {
  __shared__ uint32_t totals[8], before_tile;
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const size_t first = size_t{tile} * tile_size + warp * 256 + lane;
  uint32_t v[8], run = 0;
#pragma unroll
  for (int k = 0; k < 8; ++k) v[k] = first + 32 * k < n ? in[first + 32 * k] : 0;
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    uint32_t through = v[k];
    for (unsigned d = 1; d < 32; d *= 2) {
      const uint32_t earlier = __shfl_up_sync(~0u, through, d);
      if (lane >= d) through += earlier;
    }
    v[k] = run + through - v[k];
    run += __shfl_sync(~0u, through, 31);
  }
  if (lane == 0) totals[warp] = run;
  __syncthreads();
  uint32_t before = 0, all = 0;
  for (unsigned k = 0; k < 8; ++k) {
    if (k < warp) before += totals[k];
    all += totals[k];
  }
  if (threadIdx.x == 0) before_tile = look_back(states, tile, all);
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 8; ++k)
    if (first + 32 * k < n) out[first + 32 * k] = before_tile + before + v[k];
}

__global__ void scan_tiles(const uint32_t* in, uint32_t* out, size_t n, State* states) {
  for (size_t tile = blockIdx.x; tile * tile_size < n; tile += gridDim.x) {  // <-- here
    scan_tile(in, out, n, states, tile);
    __syncthreads();
  }
}

void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch) {
  if (n == 0) return;
  const unsigned tiles = (n + tile_size - 1) / tile_size;
  cudaMemsetAsync(scratch, 0, (tiles + 1) * sizeof(State));
  scan_tiles<<<std::min(tiles, 2048u), 256>>>(in, out, n, static_cast<State*>(scratch));
}
