// Lesson 16: rows of unequal length. For each vertex of a graph, the ladder finds the largest label
// among its neighbours.
//
//   ./warplab explain lessons/16-sparse-matvec/example.cu

#include "../ladder.cuh"
#include "patterns.hpp"

constexpr unsigned block_size = 256;
constexpr unsigned group_size = 4;  // The lanes that share a row.
constexpr unsigned entries_each = 8;
constexpr unsigned tile_size = block_size * entries_each;
constexpr unsigned all_lanes = 0xffffffff;

// One warp makes two gathers from `table`, and runs a loop that is long in one lane.
__global__ void probes(const uint32_t* table, const uint32_t* shuffled, const uint32_t* rising,
                       const uint32_t* lengths, uint32_t* out) {
  const unsigned lane = threadIdx.x;
  const uint32_t near = shuffled[lane], far = rising[lane], length = lengths[lane];
  //! [gather_shuffled]
  uint32_t sum = table[near];
  //! [gather_shuffled]
  //! [gather_rising]
  sum += table[far];
  //! [gather_rising]
  //! [one_long_lane]
#pragma unroll 1
  for (uint32_t k = 0; k < length; ++k) sum += table[32 * k + lane];
  //! [one_long_lane]
  out[lane] = sum;
}

//! [max_thread]
__global__ void max_thread(const uint32_t* row_starts, const uint32_t* neighbours,
                           const uint32_t* labels, uint32_t* out) {
  const uint32_t row = blockIdx.x * block_size + threadIdx.x;
  const uint32_t start = row_starts[row], end = row_starts[row + 1];
  uint32_t best = 0;
#pragma unroll 1
  for (uint32_t entry = start; entry < end; ++entry) {
    const uint32_t neighbour = neighbours[entry];
    best = max(best, labels[neighbour]);
  }
  out[row] = best;
}
//! [max_thread]

//! [group_max]
// The first of each `lanes` lanes gets the largest of their values.
// The whole warp must call this.
template <unsigned lanes>
__device__ uint32_t group_max(uint32_t value) {
  for (unsigned distance = lanes / 2; distance > 0; distance /= 2) {
    value = max(value, __shfl_down_sync(all_lanes, value, distance));
  }
  return value;
}
//! [group_max]

//! [max_group]
__global__ void max_group(const uint32_t* row_starts, const uint32_t* neighbours,
                          const uint32_t* labels, uint32_t* out) {
  const uint32_t row = (blockIdx.x * block_size + threadIdx.x) / group_size;
  const uint32_t member = threadIdx.x % group_size;
  const uint32_t start = row_starts[row], end = row_starts[row + 1];
  uint32_t best = 0;
#pragma unroll 1
  for (uint32_t entry = start + member; entry < end; entry += group_size) {
    const uint32_t neighbour = neighbours[entry];
    best = max(best, labels[neighbour]);
  }
  best = group_max<group_size>(best);
  if (member == 0) out[row] = best;
}
//! [max_group]

//! [max_warp]
__global__ void max_warp(const uint32_t* row_starts, const uint32_t* neighbours,
                         const uint32_t* labels, uint32_t* out) {
  const uint32_t row = (blockIdx.x * block_size + threadIdx.x) / 32;
  const uint32_t lane = threadIdx.x % 32;
  const uint32_t start = row_starts[row], end = row_starts[row + 1];
  uint32_t best = 0;
#pragma unroll 1
  for (uint32_t entry = start + lane; entry < end; entry += 32) {
    const uint32_t neighbour = neighbours[entry];
    best = max(best, labels[neighbour]);
  }
  best = group_max<32>(best);
  if (lane == 0) out[row] = best;
}
//! [max_warp]

//! [find_first_rows]
constexpr unsigned most_entries = 1 << 26;

// The row of each tile's first entry, and then the last row.
__device__ uint32_t first_rows[most_entries / tile_size + 1];

__global__ void find_first_rows(const uint32_t* row_starts, uint32_t rows, uint32_t tiles) {
  const uint32_t tile = blockIdx.x * block_size + threadIdx.x;
  if (tile > tiles) return;
  uint32_t low = 0, high = rows;  // The row is `low` or later, and before `high`.
  while (high - low > 1) {
    const uint32_t middle = (low + high) / 2;
    if (row_starts[middle] <= tile * tile_size) {
      low = middle;
    } else {
      high = middle;
    }
  }
  first_rows[tile] = low;
}
//! [find_first_rows]

__global__ void max_tiles(const uint32_t* row_starts, const uint32_t* neighbours,
                          const uint32_t* labels, uint32_t* out, uint32_t entries) {
  //! [load_tile]
  __shared__ uint32_t tile[tile_size];
  const uint32_t t = threadIdx.x, base = blockIdx.x * tile_size;
#pragma unroll
  for (unsigned k = 0; k < entries_each; ++k) {
    // Past the end, load the last entry again. No row asks for those.
    const uint32_t entry = min(base + k * block_size + t, entries - 1);
    const uint32_t neighbour = neighbours[entry];
    tile[k * block_size + t] = labels[neighbour];
  }
  __syncthreads();
  //! [load_tile]

  //! [fold_rows]
  const uint32_t first = first_rows[blockIdx.x];
  const uint32_t last = first_rows[blockIdx.x + 1];
  const uint32_t member = t % group_size;
  for (uint32_t top = first; top <= last; top += block_size / group_size) {
    const uint32_t row = top + t / group_size;
    uint32_t start = 0, end = 0;  // The row's part of the tile.
    if (row <= last) {
      start = max(row_starts[row], base) - base;
      end = min(row_starts[row + 1] - base, tile_size);
    }
    uint32_t best = 0;
    for (uint32_t i = start + member; i < end; i += group_size) {
      best = max(best, tile[i]);
    }
    best = group_max<group_size>(best);
    if (member == 0 && start < end) atomicMax(&out[row], best);
  }
  //! [fold_rows]
}

std::vector<uint32_t> scrambled_values(unsigned n) {
  std::vector<uint32_t> values(n);
  for (unsigned i = 0; i < n; ++i) values[i] = ladder::scrambled(i);
  return values;
}

// Hands each step of the ladder to `use`, as a name and a function that launches it.
template <typename Use>
void for_each_step(const patterns::Csr& graph, uint32_t* out, Use use) {
  const uint32_t rows = graph.row_starts.size() - 1, entries = graph.columns.size();
  const ladder::Array<uint32_t> row_starts(graph.row_starts), neighbours(graph.columns);
  const ladder::Array<uint32_t> labels(scrambled_values(rows));
  const auto by_rows = [&](const char* name, auto kernel, unsigned lanes) {
    const unsigned blocks = rows * lanes / block_size;
    use(name, [&] { kernel<<<blocks, block_size>>>(row_starts, neighbours, labels, out); });
  };
  by_rows("max_thread", max_thread, 1);
  by_rows("max_group", max_group, group_size);
  by_rows("max_warp", max_warp, 32);
  use("max_tiles", [&] {
    //! [launch]
    const unsigned tiles = (entries + tile_size - 1) / tile_size;
    cudaMemsetAsync(out, 0, rows * sizeof(uint32_t));
    find_first_rows<<<tiles / block_size + 1, block_size>>>(row_starts, rows, tiles);
    max_tiles<<<tiles, block_size>>>(row_starts, neighbours, labels, out, entries);
    //! [launch]
  });
}

// `names` has one for each step.
void time_ladder(patterns::Pattern pattern, std::vector<const char*> names) {
  constexpr unsigned rows = 1 << 20;
  const patterns::Csr graph = patterns::matrix(pattern, rows);
  const size_t bytes = (graph.columns.size() + 3 * rows) * sizeof(uint32_t);
  const ladder::Array<uint32_t> out(rows);
  auto name = names.begin();
  for_each_step(graph, out,
                [&](const char*, auto launch) { ladder::time(*name++, bytes, launch); });
}

bool check_probes() {
  const std::vector<uint32_t> words = scrambled_values(32 * 100);
  std::vector<uint32_t> order(32), places(32), counts(32, 2), expected(32);
  counts[5] = 100;
  for (unsigned lane = 0; lane < 32; ++lane) {
    order[lane] = (13 * lane + 7) % 32;
    places[lane] = 8 * lane + ladder::scrambled(lane) % 8;
    expected[lane] = words[order[lane]] + words[places[lane]];
    for (unsigned k = 0; k < counts[lane]; ++k) expected[lane] += words[32 * k + lane];
  }
  const ladder::Array<uint32_t> table(words), shuffled(order), rising(places), lengths(counts);
  const ladder::Array<uint32_t> out(32);
  probes<<<1, 32>>>(table, shuffled, rising, lengths, out);
  return ladder::check("probes", out, expected);
}

int main(int argc, char** argv) {
  constexpr unsigned rows = 1024;
  const patterns::Csr graph = patterns::matrix(patterns::heavy_tailed, rows);
  std::vector<uint32_t> expected(rows);
  for (unsigned row = 0; row < rows; ++row) {
    for (uint32_t entry = graph.row_starts[row]; entry < graph.row_starts[row + 1]; ++entry) {
      expected[row] = std::max(expected[row], ladder::scrambled(graph.columns[entry]));
    }
  }
  const ladder::Array<uint32_t> out(rows);

  bool ok = check_probes();
  for_each_step(graph, out, [&](const char* name, auto launch) {
    launch();
    ok &= ladder::check(name, out, expected);
  });
  if (ladder::timing_wanted(argc, argv)) {
    time_ladder(patterns::even,
                {"max_thread_even", "max_group_even", "max_warp_even", "max_tiles_even"});
    time_ladder(patterns::heavy_tailed,
                {"max_thread_skewed", "max_group_skewed", "max_warp_skewed", "max_tiles_skewed"});
  }
  return ok ? 0 : 1;
}
