// Every block takes a tile of as many entries, whatever rows they belong to.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int fours_each = 2;
constexpr int lanes_a_row = 2;
constexpr int short_steps = 24;
constexpr int streaming = 0;
constexpr int tile_size = 4 * fours_each * block_size;
constexpr int short_row = short_steps * lanes_a_row;
constexpr int most_entries = 1 << 26;

// The row of each tile's first entry, and then the last row.
__device__ uint32_t first_rows[most_entries / tile_size + 2];

// A row that two tiles share is added up with atomics, so it starts at 0.
__global__ void find_first_rows(const uint32_t* __restrict__ row_starts, float* y, uint32_t rows,
                                uint32_t tiles) {
  const uint32_t row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  const auto start_tile = [&](uint32_t tile) { first_rows[tile] = row, y[row] = 0; };
  const uint32_t end = row_starts[row + 1];
  for (uint32_t tile = max((row_starts[row] + tile_size - 1) / tile_size, 1u);
       tile * tile_size < end; ++tile)
    start_tile(tile);
  if (row == 0) start_tile(0);
  if (row == rows - 1) start_tile(tiles);
}

// The sum of products[start] up to products[end], by groups of `lanes` lanes.
template <int lanes>
__device__ float sum_of(const float* products, uint32_t start, uint32_t end) {
  float sum = 0;
  for (uint32_t at = start + threadIdx.x % lanes; at < end; at += lanes) sum += products[at];
  for (int apart = lanes / 2; apart > 0; apart /= 2) sum += __shfl_xor_sync(~0u, sum, apart);
  return sum;
}

//! [multiply_tiles]
__global__ void __launch_bounds__(block_size)
    multiply_tiles(const uint32_t* __restrict__ row_starts, const uint32_t* __restrict__ columns,
                   const float* __restrict__ values, const float* __restrict__ x,
                   float* __restrict__ y, uint32_t nonzeros) {
  __shared__ alignas(16) float products[tile_size];
  const uint32_t base = blockIdx.x * tile_size;
  const uint32_t first = first_rows[blockIdx.x], last = first_rows[blockIdx.x + 1];
  // Where a row starts in this tile. Rows past the last are empty.
  const auto start_of = [&](uint32_t row) {
    return min(max(row_starts[min(row, last + 1)], base) - base, tile_size);
  };
  uint32_t row = first + threadIdx.x / lanes_a_row;
  uint32_t start, end;

  if (base + tile_size <= nonzeros) {
    uint4 places[fours_each];
    float4 factors[fours_each];
#pragma unroll
    for (int i = 0; i < fours_each; ++i) {
      const auto* p = reinterpret_cast<const uint4*>(columns + base) + threadIdx.x + i * block_size;
      const auto* f = reinterpret_cast<const float4*>(values + base) + threadIdx.x + i * block_size;
      places[i] = streaming ? __ldcs(p) : *p;
      factors[i] = streaming ? __ldcs(f) : *f;
    }
    start = start_of(row), end = start_of(row + 1);
#pragma unroll
    for (int i = 0; i < fours_each; ++i) {
      reinterpret_cast<float4*>(products)[threadIdx.x + i * block_size] = {
          factors[i].x * x[places[i].x], factors[i].y * x[places[i].y],
          factors[i].z * x[places[i].z], factors[i].w * x[places[i].w]};
    }
  } else {
    start = start_of(row), end = start_of(row + 1);
    for (uint32_t at = base + threadIdx.x; at < nonzeros; at += block_size)
      products[at - base] = values[at] * x[columns[at]];
  }
  __syncthreads();

  const bool leads = threadIdx.x % lanes_a_row == 0;
  while (__any_sync(~0u, row <= last)) {
    const bool is_long = end - start > short_row;
    float sum = sum_of<lanes_a_row>(products, start, is_long ? start : end);
    // The whole warp adds up each of its long rows, so that no lane holds up the others.
    for (unsigned left = __ballot_sync(~0u, is_long && leads); left != 0; left &= left - 1) {
      const int leader = __ffs(left) - 1;
      const float whole =
          sum_of<32>(products, __shfl_sync(~0u, start, leader), __shfl_sync(~0u, end, leader));
      if (threadIdx.x % 32 == leader) sum = whole;
    }
    if (leads && (row == first || row == last)) {
      atomicAdd(&y[row], sum);
    } else if (leads && row < last) {
      y[row] = sum;
    }
    row += block_size / lanes_a_row;
    if (row <= last)
      start = start_of(row), end = start_of(row + 1);
    else
      start = end = 0;
  }
}
//! [multiply_tiles]

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  if (rows == 0) return;
  const uint32_t tiles = nonzeros == 0 ? 1 : (nonzeros + tile_size - 1) / tile_size;
  find_first_rows<<<(rows + 511) / 512, 512>>>(row_starts, y, rows, tiles);
  multiply_tiles<<<tiles, block_size>>>(row_starts, columns, values, x, y, nonzeros);
}
