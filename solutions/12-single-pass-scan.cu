#include "task.hpp"

constexpr unsigned block_size = 256;
constexpr unsigned warps = block_size / 32;
constexpr unsigned rows = 8;           // For each warp.
constexpr unsigned row_size = 32 * 4;  // A uint4 for each lane.
constexpr unsigned tile_size = warps * rows * row_size;
constexpr unsigned all_lanes = 0xffffffff;

// A tile's status and value share one word, so nobody sees one without the other.
using State = unsigned long long;
enum Status : uint32_t { empty, aggregate, prefix };

__device__ State packed(Status status, uint32_t value) {
  return State{status} << 32 | value;
}

// A volatile store would be right too, but on a GPU it is slower.
__device__ void publish(volatile State* state, Status status, uint32_t value) {
  atomicExch(const_cast<State*>(state), packed(status, value));
}

// Elements i to i + 3, with zeros past the end.
__device__ uint4 load_guarded(const uint32_t* in, size_t i, size_t n) {
  const auto at = [&](size_t j) { return j < n ? in[j] : 0; };
  return {at(i), at(i + 1), at(i + 2), at(i + 3)};
}

__device__ void store_guarded(uint32_t* out, size_t i, size_t n, uint4 four) {
  if (i < n) out[i] = four.x;
  if (i + 1 < n) out[i + 1] = four.y;
  if (i + 2 < n) out[i + 2] = four.z;
  if (i + 3 < n) out[i + 3] = four.w;
}

// The sum of this lane's value and those of the lanes before it.
__device__ uint32_t warp_scan(uint32_t value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const uint32_t earlier = __shfl_up_sync(all_lanes, value, distance);
    if (threadIdx.x % 32 >= distance) value += earlier;
  }
  return value;
}

__device__ uint32_t warp_sum(uint32_t value) {
  return __shfl_sync(all_lanes, warp_scan(value), 31);
}

// Replaces each element with the sum of those before it in the warp's rows. Returns their total.
__device__ uint32_t scan_rows(uint4 (&values)[rows]) {
  uint32_t total = 0;
#pragma unroll
  for (uint4& four : values) {
    const uint32_t own = four.x + four.y + four.z + four.w;
    const uint32_t through = warp_scan(own);
    const uint32_t before = total + through - own;
    four = {before, before + four.x, before + four.x + four.y, before + own - four.w};
    total += __shfl_sync(all_lanes, through, 31);
  }
  return total;
}

// The sum of all tiles before this one. The warp reads 32 states at a time, the nearest in lane 0.
__device__ uint32_t look_back(const volatile State* states, int tile) {
  const int lane = threadIdx.x % 32;
  uint32_t before = 0;
  for (int other = tile - 1 - lane;; other -= 32) {
    State state;
    do {
      state = other >= 0 ? states[other] : packed(prefix, 0);
    } while (state >> 32 == empty);

    // The nearest prefix already includes every tile beyond it.
    const unsigned found = __ballot_sync(all_lanes, state >> 32 == prefix);
    const bool counts = found == 0 || lane < __ffs(found);
    before += warp_sum(counts ? static_cast<uint32_t>(state) : 0);
    if (found != 0) return before;
  }
}

__global__ void scan_tiles(const uint32_t* in, uint32_t* out, size_t n, unsigned* tickets,
                           volatile State* states) {
  __shared__ unsigned tile;
  __shared__ uint32_t warp_totals[warps], before_warp[warps];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;

  // Every earlier tile belongs to a block that has started, so waiting for it cannot deadlock.
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();
  const size_t first = size_t{tile} * tile_size + warp * rows * row_size + 4 * lane;
  const bool whole = tile < n / tile_size;

  uint4 values[rows];
  if (whole) {
    const uint4* vectors = reinterpret_cast<const uint4*>(in);
#pragma unroll
    for (unsigned k = 0; k < rows; ++k) values[k] = vectors[first / 4 + 32 * k];
  } else {
#pragma unroll
    for (unsigned k = 0; k < rows; ++k) values[k] = load_guarded(in, first + k * row_size, n);
  }
  const uint32_t warp_total = scan_rows(values);
  if (lane == 0) warp_totals[warp] = warp_total;
  __syncthreads();

  if (warp == 0) {
    const uint32_t own = lane < warps ? warp_totals[lane] : 0;
    const uint32_t through = warp_scan(own);  // In lane 31, the tile's total.
    if (lane == 31) publish(&states[tile], aggregate, through);
    const uint32_t before_tile = look_back(states, tile);
    if (lane == 31) publish(&states[tile], prefix, before_tile + through);
    if (lane < warps) before_warp[lane] = before_tile + through - own;
  }
  __syncthreads();

  const uint32_t before = before_warp[warp];
#pragma unroll
  for (uint4& four : values) {
    four = {before + four.x, before + four.y, before + four.z, before + four.w};
  }
  if (whole) {
    uint4* vectors = reinterpret_cast<uint4*>(out);
#pragma unroll
    for (unsigned k = 0; k < rows; ++k) vectors[first / 4 + 32 * k] = values[k];
  } else {
#pragma unroll
    for (unsigned k = 0; k < rows; ++k) store_guarded(out, first + k * row_size, n, values[k]);
  }
}

void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch) {
  if (n == 0) return;
  const unsigned tiles = (n + tile_size - 1) / tile_size;
  // A state for each tile, and then the ticket counter.
  State* states = static_cast<State*>(scratch);
  unsigned* tickets = reinterpret_cast<unsigned*>(states + tiles);
  cudaMemsetAsync(scratch, 0, tiles * sizeof(State) + sizeof(unsigned));
  scan_tiles<<<tiles, block_size>>>(in, out, n, tickets, states);
}
