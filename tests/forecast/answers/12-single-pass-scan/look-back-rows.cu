// One pass. Each warp scans `rows` rows of 32 words by shuffles, and the first warp looks back over
// the earlier tiles' states, `window` at a time.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int rows = 32;
constexpr int window = 32;

constexpr int warps = block_size / 32, tile_size = block_size * rows;
constexpr unsigned all_lanes = 0xffffffff;

using State = unsigned long long;  // Zero while empty, then one of these with a sum.
constexpr State aggregate = 1ull << 32, prefix = 2ull << 32;

__device__ uint32_t warp_scan(uint32_t value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const uint32_t earlier = __shfl_up_sync(all_lanes, value, distance);
    if (threadIdx.x % 32 >= distance) value += earlier;
  }
  return value;
}

__device__ uint32_t look_back(const volatile State* states, int tile, int lane) {
  uint32_t before = 0;
  for (int other = tile - 1 - lane;; other -= window) {
    State state = lane >= window ? aggregate : other < 0 ? prefix : 0;
    while (state == 0) state = states[other];
    const unsigned found = __ballot_sync(all_lanes, state >= prefix);
    const uint32_t counted = found == 0 || lane < __ffs(found) ? uint32_t(state) : 0;
    before += __shfl_sync(all_lanes, warp_scan(counted), 31);
    if (found != 0) return before;
  }
}

__global__ void scan_tiles(const uint32_t* in, uint32_t* out, unsigned n, State* states) {
  __shared__ uint32_t tile, warp_sums[warps];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  if (threadIdx.x == 0) tile = atomicAdd(&states[gridDim.x], 1);
  __syncthreads();

  const size_t first = tile * tile_size + warp * rows * 32 + lane;
  uint32_t values[rows], carry = 0;
#pragma unroll
  for (int k = 0; k < rows; ++k) values[k] = first + 32 * k < n ? in[first + 32 * k] : 0;
#pragma unroll
  for (uint32_t& value : values) {
    const uint32_t through = warp_scan(value);
    value = carry + through - value;
    carry += __shfl_sync(all_lanes, through, 31);
  }
  if (lane == 0) warp_sums[warp] = carry;
  __syncthreads();

  if (warp == 0) {
    const uint32_t own = lane < warps ? warp_sums[lane] : 0, through = warp_scan(own);
    if (lane == 31) atomicExch(&states[tile], aggregate | through);
    const uint32_t before = look_back(states, tile, lane);
    if (lane == 31) atomicExch(&states[tile], prefix | (before + through));
    if (lane < warps) warp_sums[lane] = before + through - own;
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < rows; ++k) {
    if (first + 32 * k < n) out[first + 32 * k] = warp_sums[warp] + values[k];
  }
}

void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch) {
  if (n == 0) return;
  const unsigned tiles = (n + tile_size - 1) / tile_size;
  cudaMemsetAsync(scratch, 0, (tiles + 1) * sizeof(State));  // The last is the ticket counter.
  scan_tiles<<<tiles, block_size>>>(in, out, n, static_cast<State*>(scratch));
}
