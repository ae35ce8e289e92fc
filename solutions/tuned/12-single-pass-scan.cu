#include <algorithm>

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

// Where this thread's first four elements of a tile are.
__device__ size_t first_of(int tile) {
  return size_t(tile) * tile_size + threadIdx.x / 32 * rows * row_size + threadIdx.x % 32 * 4;
}

__device__ void load_rows(const uint32_t* in, size_t n, int tile, uint4 (&values)[rows]) {
  const size_t first = first_of(tile);
  if (tile < n / tile_size) {
    const uint4* vectors = reinterpret_cast<const uint4*>(in);
#pragma unroll
    for (unsigned k = 0; k < rows; ++k) {
      values[k] = vectors[first / 4 + 32 * k];  // global load: 16 sectors
    }
  } else {
#pragma unroll
    for (unsigned k = 0; k < rows; ++k) values[k] = load_guarded(in, first + k * row_size, n);
  }
}

// A scanned tile that waits for its look-back. Each thread has a column to itself.
using HeldRows = uint4[rows][block_size];

__device__ void store_rows(uint32_t* out, size_t n, int tile, const HeldRows& held,
                           uint32_t before) {
  const size_t first = first_of(tile);
  const auto row = [&](unsigned k) -> uint4 {
    const uint4 four = held[k][threadIdx.x];  // shared load: 4 wavefronts
    return {before + four.x, before + four.y, before + four.z, before + four.w};
  };
  if (tile < n / tile_size) {
    uint4* vectors = reinterpret_cast<uint4*>(out);
#pragma unroll
    for (unsigned k = 0; k < rows; ++k) vectors[first / 4 + 32 * k] = row(k);
  } else {
    for (unsigned k = 0; k < rows; ++k) store_guarded(out, first + k * row_size, n, row(k));
  }
}

//! [scan_tiles]
// In each round a block loads one tile and publishes its aggregate, and then finishes the tile of
// the round before. By then the tiles before that one have had a whole round to publish theirs.
__global__ void __launch_bounds__(block_size, 3)
    scan_tiles(const uint32_t* in, uint32_t* out, size_t n, int tiles, unsigned* tickets,
               volatile State* states) {
  __shared__ HeldRows held_rows;
  __shared__ int next;
  __shared__ uint32_t warp_totals[warps], before_warp[warps];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const bool draws_tickets = threadIdx.x == 32;  // The first warp is busy looking back.
  if (draws_tickets) next = atomicAdd(tickets, 1);
  __syncthreads();

  int held = -1;
  uint32_t held_own = 0, held_through = 0;  // In the first warp: the held tile's warp totals.
  for (int tile = next; tile < tiles || held >= 0; tile = next) {
    uint4 values[rows];
    if (tile < tiles) {
      load_rows(in, n, tile, values);
      const uint32_t warp_total = scan_rows(values);
      if (lane == 0) warp_totals[warp] = warp_total;
    }
    __syncthreads();

    if (draws_tickets) next = atomicAdd(tickets, 1);
    if (warp == 0) {
      const uint32_t own = lane < warps ? warp_totals[lane] : 0;
      const uint32_t through = warp_scan(own);
      if (lane == 31 && tile < tiles) publish(&states[tile], aggregate, through);
      if (held >= 0) {
        const uint32_t before_tile = look_back(states, held);
        if (lane == 31) publish(&states[held], prefix, before_tile + held_through);
        if (lane < warps) before_warp[lane] = before_tile + held_through - held_own;
      }
      held_own = own;
      held_through = through;
    }
    __syncthreads();

    if (held >= 0) store_rows(out, n, held, held_rows, before_warp[warp]);
    if (tile >= tiles) return;
#pragma unroll
    for (unsigned k = 0; k < rows; ++k) held_rows[k][threadIdx.x] = values[k];
    held = tile;
  }
}
//! [scan_tiles]

// As many blocks as the GPU runs at once.
int resident_blocks() {
  int device = 0, multiprocessors = 0, blocks_each = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, scan_tiles, block_size, 0);
  return multiprocessors * blocks_each;
}

void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch) {
  if (n == 0) return;
  const int tiles = (n + tile_size - 1) / tile_size;
  // The ticket counter has a cache line to itself, and then comes a state for each tile.
  constexpr size_t line_bytes = 128;
  unsigned* tickets = static_cast<unsigned*>(scratch);
  State* states = static_cast<State*>(scratch) + line_bytes / sizeof(State);
  cudaMemsetAsync(scratch, 0, line_bytes + tiles * sizeof(State));
  scan_tiles<<<std::min(tiles, resident_blocks()), block_size>>>(in, out, n, tiles, tickets,
                                                                 states);
}
