// One pass. A tile is staged in shared memory, where each thread adds up a run of `items`. One
// thread walks back over the earlier tiles' states, or with `chained` waits for the last one's
// prefix.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 32;
constexpr int padding = 1;
constexpr int chained = 0;

constexpr int tile_size = block_size * items;

using State = unsigned long long;  // Zero while empty, then one of these with a sum.
constexpr State aggregate = 1ull << 32, prefix = 2ull << 32;

__device__ uint32_t exchange(volatile State* states, int tile, uint32_t total) {
  if (!chained) states[tile] = aggregate | total;
  uint32_t before = 0;
  for (int other = tile - 1; other >= 0; --other) {
    State state = 0;
    while (state == 0) state = states[other];
    before += uint32_t(state);
    if (state >= prefix) break;
  }
  states[tile] = prefix | (before + total);
  return before;
}

__global__ void scan_tiles(const uint32_t* in, uint32_t* out, size_t n, State* states) {
  __shared__ uint32_t tile, before_tile, runs[block_size][items + padding], sums[block_size];
  const unsigned t = threadIdx.x;
  if (t == 0) tile = atomicAdd(&states[gridDim.x], 1);
  __syncthreads();

  const size_t first = size_t{tile} * tile_size;
#pragma unroll
  for (unsigned k = 0, i = t; k < items; ++k, i += block_size) {
    runs[i / items][i % items] = first + i < n ? in[first + i] : 0;
  }
  __syncthreads();
  uint32_t own = 0;
  for (int k = 0; k < items; ++k) own += runs[t][k];

  uint32_t through = own;
  for (unsigned distance = 1; distance < block_size; distance *= 2) {
    sums[t] = through;
    __syncthreads();
    if (t >= distance) through += sums[t - distance];
    __syncthreads();
  }
  if (t == block_size - 1) before_tile = exchange(states, tile, through);
  __syncthreads();

  uint32_t before = before_tile + through - own;
  for (int k = 0; k < items; ++k) {
    const uint32_t value = runs[t][k];
    runs[t][k] = before;
    before += value;
  }
  __syncthreads();
#pragma unroll
  for (unsigned k = 0, i = t; k < items; ++k, i += block_size) {
    if (first + i < n) out[first + i] = runs[i / items][i % items];
  }
}

void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch) {
  if (n == 0) return;
  const unsigned tiles = (n + tile_size - 1) / tile_size;
  cudaMemsetAsync(scratch, 0, (tiles + 1) * sizeof(State));  // The last is the ticket counter.
  scan_tiles<<<tiles, block_size>>>(in, out, n, static_cast<State*>(scratch));
}
