// Every block takes a tile of as many entries, whatever rows they belong to.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int entries_each = 16;
constexpr int tile_size = entries_each * block_size;
constexpr int rows_each = 4;
constexpr int short_row = 48;
constexpr int most_entries = 1 << 26;

// The row of each tile's first entry, and then the last row.
__device__ uint32_t first_rows[most_entries / tile_size + 1];

// Each row tells the tiles that start in it. Two tiles add to such a row, so it starts at 0.
__global__ void find_first_rows(const uint32_t* __restrict__ row_starts, float* y, uint32_t rows,
                                uint32_t tiles) {
  const uint32_t first = (blockIdx.x * block_size + threadIdx.x) * rows_each;
  uint32_t starts[rows_each + 1];
#pragma unroll
  for (int i = 0; i <= rows_each; ++i) starts[i] = row_starts[min(first + i, rows)];
  const auto start_tile = [&](uint32_t tile, uint32_t row) { first_rows[tile] = row, y[row] = 0; };
  if (first == 0) start_tile(0, 0), start_tile(tiles, rows - 1);
  if ((starts[0] - 1) / tile_size == (starts[rows_each] - 1) / tile_size) return;
#pragma unroll
  for (int i = 0; i < rows_each; ++i) {
#pragma unroll 1
    for (uint32_t tile = max((starts[i] + tile_size - 1) / tile_size, 1u);
         tile * tile_size < starts[i + 1]; ++tile)
      start_tile(tile, first + i);
  }
}

// The sum of this thread's products from `start` up to `end`. The whole warp adds up each long row,
// so that no lane holds up the rest.
__device__ float row_sum(const float* products, uint32_t start, uint32_t end) {
  const bool is_long = end - start > short_row;
  float sum = 0;
  for (uint32_t at = is_long ? end : start; at < end; ++at) sum += products[at];

  const unsigned lane = threadIdx.x % 32;
  for (unsigned owners = __ballot_sync(~0u, is_long); owners != 0; owners &= owners - 1) {
    const int owner = __ffs(owners) - 1;
    const uint32_t from = __shfl_sync(~0u, start, owner), to = __shfl_sync(~0u, end, owner);
    float part = 0;
    for (uint32_t at = from + lane; at < to; at += 32) part += products[at];
    for (int apart = 16; apart > 0; apart /= 2) part += __shfl_xor_sync(~0u, part, apart);
    if (lane == owner) sum = part;
  }
  return sum;
}

//! [multiply_tiles]
__global__ void __launch_bounds__(block_size)
    multiply_tiles(const uint32_t* __restrict__ row_starts, const uint32_t* __restrict__ columns,
                   const float* __restrict__ values, const float* __restrict__ x,
                   float* __restrict__ y, uint32_t nonzeros) {
  __shared__ float products[tile_size];
  const uint32_t base = blockIdx.x * tile_size;
  const uint32_t first = first_rows[blockIdx.x], last = first_rows[blockIdx.x + 1];
  // Where a row starts in this tile. Those past the last are empty.
  const auto start_of = [&](uint32_t row) {
    return min(max(row_starts[min(row, last + 1)], base) - base, tile_size);
  };
  uint32_t row = first + threadIdx.x;
  uint32_t start, end;

  // Entries are used once, so they stream past the cache, which is left to x.
  if (base + tile_size <= nonzeros) {
    uint32_t places[entries_each];
    float factors[entries_each];
#pragma unroll
    for (int i = 0; i < entries_each; ++i) {
      places[i] = __ldcs(columns + base + threadIdx.x + i * block_size);
      factors[i] = __ldcs(values + base + threadIdx.x + i * block_size);
    }
    start = start_of(row), end = start_of(row + 1);
#pragma unroll
    for (int i = 0; i < entries_each; ++i)
      products[threadIdx.x + i * block_size] = factors[i] * x[places[i]];
  } else {
    start = start_of(row), end = start_of(row + 1);
    for (uint32_t at = base + threadIdx.x; at < nonzeros; at += block_size)
      products[at - base] = values[at] * x[columns[at]];
  }
  __syncthreads();

  while (__any_sync(~0u, row <= last)) {
    const float sum = row_sum(products, start, end);
    if (row == first || row == last) {
      atomicAdd(&y[row], sum);
    } else if (row < last) {
      y[row] = sum;
    }
    row += block_size;
    start = start_of(row), end = start_of(row + 1);
  }
}
//! [multiply_tiles]

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  if (rows == 0) return;
  const uint32_t tiles = nonzeros == 0 ? 1 : (nonzeros + tile_size - 1) / tile_size;
  const uint32_t blocks = (rows - 1) / (rows_each * block_size) + 1;
  find_first_rows<<<blocks, block_size>>>(row_starts, y, rows, tiles);
  multiply_tiles<<<tiles, block_size>>>(row_starts, columns, values, x, y, nonzeros);
}
