// Lesson 12: blocks that pass results to each other. The ladder finds the running peak: out[i] is
// the largest of in[0] to in[i].
//
//   ./warplab explain lessons/12-single-pass-scan/example.cu

#include "../ladder.cuh"

constexpr unsigned block_size = 256;
constexpr unsigned warps = block_size / 32;
constexpr unsigned rows = 8;  // For each warp. A row is a uint4 for each lane.
constexpr unsigned tile_vectors = block_size * rows;
constexpr unsigned tile_size = 4 * tile_vectors;
constexpr unsigned all_lanes = 0xffffffff;

//! [warp_scan]
// The largest of this lane's value and those of the lanes before it.
__device__ uint32_t warp_scan(uint32_t value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const uint32_t earlier = __shfl_up_sync(all_lanes, value, distance);
    if (threadIdx.x % 32 >= distance) value = max(value, earlier);
  }
  return value;
}

__device__ uint32_t warp_max(uint32_t value) {
  return __shfl_sync(all_lanes, warp_scan(value), 31);
}
//! [warp_scan]

__device__ uint4 at_least(uint4 four, uint32_t floor) {
  return {max(four.x, floor), max(four.y, floor), max(four.z, floor), max(four.w, floor)};
}

//! [scan_tile]
// The first warp calls peak_before(this tile's peak), and its lane 0 must return the peak of all
// earlier tiles. The steps of the ladder differ only in that function.
template <typename PeakBefore>
__device__ void scan_tile(const uint4* in, uint4* out, unsigned tile, PeakBefore peak_before) {
  __shared__ uint32_t warp_peaks[warps], before_tile;
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const unsigned first = tile * tile_vectors + warp * rows * 32 + lane;
  uint4 values[rows];
#pragma unroll
  for (unsigned k = 0; k < rows; ++k) values[k] = in[first + 32 * k];

  uint32_t peak = 0;  // Of the warp's rows so far.
#pragma unroll
  for (uint4& four : values) {
    four.y = max(four.x, four.y);
    four.z = max(four.y, four.z);
    four.w = max(four.z, four.w);
    const uint32_t through = warp_scan(four.w);
    const uint32_t lanes_before = __shfl_up_sync(all_lanes, through, 1);
    four = at_least(four, max(peak, lane > 0 ? lanes_before : 0));
    peak = max(peak, __shfl_sync(all_lanes, through, 31));
  }
  if (lane == 0) warp_peaks[warp] = peak;
  __syncthreads();

  if (warp == 0) {
    const uint32_t answer = peak_before(warp_max(lane < warps ? warp_peaks[lane] : 0));
    if (lane == 0) before_tile = answer;
  }
  __syncthreads();

  const uint32_t before = warp_max(lane < warp ? warp_peaks[lane] : before_tile);
#pragma unroll
  for (unsigned k = 0; k < rows; ++k) out[first + 32 * k] = at_least(values[k], before);
}
//! [scan_tile]

//! [first_pass]
__global__ void find_tile_peaks(const uint4* in, uint32_t* peaks) {
  uint32_t peak = 0;
#pragma unroll
  for (unsigned k = 0; k < rows; ++k) {
    const uint4 four = in[blockIdx.x * tile_vectors + k * block_size + threadIdx.x];
    peak = max(peak, max(max(four.x, four.y), max(four.z, four.w)));
  }
  peak = warp_max(peak);
  if (threadIdx.x % 32 == 0) atomicMax(&peaks[blockIdx.x], peak);
}
//! [first_pass]

// One block scans the tiles' peaks in place. There is room for a whole tile of them.
__global__ void scan_tile_peaks(uint4* peaks) {
  scan_tile(peaks, peaks, 0, [](uint32_t) { return 0u; });
}

//! [two_passes]
__global__ void two_passes(const uint4* in, uint4* out, const uint32_t* scanned_peaks) {
  const unsigned tile = blockIdx.x;
  scan_tile(in, out, tile, [&](uint32_t) { return tile > 0 ? scanned_peaks[tile - 1] : 0; });
}
//! [two_passes]

//! [draw_ticket]
__device__ int draw_ticket(unsigned* tickets) {
  __shared__ int tile;
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();
  return tile;
}
//! [draw_ticket]

//! [chained]
struct Link {
  uint32_t prefix;
  volatile uint32_t ready;
};

__global__ void chained(const uint4* in, uint4* out, unsigned* tickets, Link* links) {
  const int tile = draw_ticket(tickets);
  scan_tile(in, out, tile, [&](uint32_t own) {
    uint32_t before = 0;
    if (threadIdx.x != 0) return before;
    if (tile > 0) {
      while (links[tile - 1].ready == 0) continue;
      __threadfence();  // First the flag is seen, then the value is read.
      before = links[tile - 1].prefix;
    }
    links[tile].prefix = max(before, own);
    __threadfence();  // First the value is written, then the flag.
    links[tile].ready = 1;
    return before;
  });
}
//! [chained]

//! [state]
using State = unsigned long long;
enum Status : uint32_t { empty, aggregate, prefix };

__device__ State packed(Status status, uint32_t value) {
  return State{status} << 32 | value;
}

// Waits until a tile has published something. Before the first tile there is a prefix of nothing.
__device__ State await(const volatile State* states, int tile) {
  State state;
  do {
    state = tile >= 0 ? states[tile] : packed(prefix, 0);
  } while (state >> 32 == empty);
  return state;
}
//! [state]

//! [lane_looks_back]
__global__ void lane_looks_back(const uint4* in, uint4* out, unsigned* tickets,
                                volatile State* states) {
  const int tile = draw_ticket(tickets);
  scan_tile(in, out, tile, [&](uint32_t own) {
    uint32_t before = 0;
    if (threadIdx.x != 0) return before;
    states[tile] = packed(aggregate, own);
    for (int other = tile - 1;; --other) {
      const State state = await(states, other);
      before = max(before, static_cast<uint32_t>(state));
      if (state >> 32 == prefix) break;
    }
    states[tile] = packed(prefix, max(before, own));
    return before;
  });
}
//! [lane_looks_back]

//! [warp_looks_back]
__device__ uint32_t look_back(const volatile State* states, int tile) {
  const int lane = threadIdx.x;
  uint32_t before = 0;
  for (int other = tile - 1 - lane;; other -= 32) {
    const State state = await(states, other);
    before = max(before, warp_max(static_cast<uint32_t>(state)));
    if (__ballot_sync(all_lanes, state >> 32 == prefix) != 0) return before;
  }
}

__global__ void warp_looks_back(const uint4* in, uint4* out, unsigned* tickets,
                                volatile State* states) {
  const int tile = draw_ticket(tickets);
  scan_tile(in, out, tile, [&](uint32_t own) {
    if (threadIdx.x == 0) states[tile] = packed(aggregate, own);
    const uint32_t before = look_back(states, tile);
    if (threadIdx.x == 0) states[tile] = packed(prefix, max(before, own));
    return before;
  });
}
//! [warp_looks_back]

//! [publish]
__device__ void publish(volatile State* state, Status status, uint32_t value) {
  atomicExch(const_cast<State*>(state), packed(status, value));
}
//! [publish]

__global__ void atomics_publish(const uint4* in, uint4* out, unsigned* tickets,
                                volatile State* states) {
  const int tile = draw_ticket(tickets);
  scan_tile(in, out, tile, [&](uint32_t own) {
    if (threadIdx.x == 0) publish(&states[tile], aggregate, own);
    const uint32_t before = look_back(states, tile);
    if (threadIdx.x == 0) publish(&states[tile], prefix, max(before, own));
    return before;
  });
}

// One warp makes two requests by themselves: a window of states, and the starts of 32 runs.
__global__ void probes(const State* states, const uint4* in, uint32_t* out) {
  const unsigned lane = threadIdx.x;
  //! [window]
  const State state = states[63 - lane];
  //! [window]
  //! [runs]
  const uint4 four = in[8 * lane];
  //! [runs]
  out[lane] = (state != 0) + four.x + four.y + four.z + four.w;
}

// Hands each step of the ladder to `use`, as a name and a function that launches it.
template <typename Use>
void for_each_step(const uint32_t* input, uint32_t* output, unsigned n, Use use) {
  const auto* in = reinterpret_cast<const uint4*>(input);
  auto* out = reinterpret_cast<uint4*>(output);
  const unsigned tiles = n / tile_size;

  const ladder::Array<uint32_t> peaks(tile_size);
  use("two_passes", [&] {
    cudaMemsetAsync(peaks, 0, tiles * sizeof(uint32_t));
    find_tile_peaks<<<tiles, block_size>>>(in, peaks);
    scan_tile_peaks<<<1, block_size>>>(reinterpret_cast<uint4*>(peaks.data()));
    two_passes<<<tiles, block_size>>>(in, out, peaks);
  });

  const ladder::Array<State> scratch(tiles + 1);
  const auto step = [&](const char* name, auto kernel, auto* states) {
    use(name, [&] {
      //! [clear]
      unsigned* tickets = reinterpret_cast<unsigned*>(states + tiles);
      cudaMemsetAsync(states, 0, tiles * sizeof(*states) + sizeof(*tickets));
      kernel<<<tiles, block_size>>>(in, out, tickets, states);
      //! [clear]
    });
  };
  step("chained", chained, reinterpret_cast<Link*>(scratch.data()));
  step("lane_looks_back", lane_looks_back, scratch.data());
  step("warp_looks_back", warp_looks_back, scratch.data());
  step("atomics_publish", atomics_publish, scratch.data());
}

// Noise on a slope, with a spike now and then that stays the peak for several tiles.
std::vector<uint32_t> rising_values(unsigned n) {
  std::vector<uint32_t> values(n);
  for (unsigned i = 0; i < n; ++i) {
    values[i] = i + ladder::scrambled(i) % 100 + (i % 40000 == 5000 ? 30000 : 0);
  }
  return values;
}

void time_ladder() {
  constexpr unsigned n = tile_size * tile_size;  // The most that two_passes can take.
  const ladder::Array<uint32_t> in(rising_values(n)), out(n);
  for_each_step(in, out, n, [&](const char* name, auto launch) {
    ladder::time(name, 2 * sizeof(uint32_t) * n, launch);
  });
}

bool check_probes() {
  const ladder::Array<State> states(std::vector<State>(64, 1));
  const ladder::Array<uint4> zeros(8 * 32);
  const ladder::Array<uint32_t> out(32);
  probes<<<1, 32>>>(states, zeros, out);
  return ladder::check("probes", out, std::vector<uint32_t>(32, 1));
}

int main(int argc, char** argv) {
  constexpr unsigned n = 65536;
  std::vector<uint32_t> expected = rising_values(n);
  const ladder::Array<uint32_t> in(expected), out(n);
  for (unsigned i = 1; i < n; ++i) expected[i] = std::max(expected[i - 1], expected[i]);

  bool ok = check_probes();
  for_each_step(in, out, n, [&](const char* name, auto launch) {
    launch();
    ok &= ladder::check(name, out, expected);
  });
  if (ladder::timing_wanted(argc, argv)) time_ladder();
  return ok ? 0 : 1;
}
