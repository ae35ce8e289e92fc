// The groups that have no row stay for the shuffles, as they should, but they read row_starts too.
// In the last tile that is past its end.
// expect: safe out-of-bounds

#include "task.hpp"

constexpr unsigned block_size = 256;
constexpr unsigned entries_each = 8;
constexpr unsigned tile_size = block_size * entries_each;
constexpr unsigned group_size = 4;  // The lanes that add up one row.
constexpr unsigned most_entries = 1 << 26;
constexpr unsigned all_lanes = 0xffffffff;

// The row of each tile's first entry, and then the last row.
__device__ uint32_t first_rows[most_entries / tile_size + 1];

// The last row that starts at or before `entry`.
__device__ uint32_t row_of(uint32_t entry, const uint32_t* row_starts, uint32_t rows) {
  uint32_t low = 0, high = rows;
  while (high - low > 1) {
    const uint32_t middle = (low + high) / 2;
    if (row_starts[middle] <= entry) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

__global__ void find_first_rows(const uint32_t* row_starts, uint32_t rows, uint32_t tiles) {
  const uint32_t tile = blockIdx.x * block_size + threadIdx.x;
  if (tile <= tiles) first_rows[tile] = row_of(tile * tile_size, row_starts, rows);
}

// A group's first lane gets the sum of its values.
__device__ float group_sum(float value) {
  for (unsigned distance = group_size / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(all_lanes, value, distance);
  }
  return value;
}

// Every block takes as many entries, whatever rows they belong to.
__global__ void multiply_tiles(const uint32_t* row_starts, const uint32_t* columns,
                               const float* values, const float* x, float* y, uint32_t nonzeros) {
  __shared__ float products[tile_size];
  const unsigned t = threadIdx.x, member = t % group_size;
  const uint32_t base = blockIdx.x * tile_size;
  const uint32_t first = first_rows[blockIdx.x], last = first_rows[blockIdx.x + 1];

  if (base + tile_size <= nonzeros) {
#pragma unroll
    for (unsigned k = 0; k < entries_each; ++k) {
      const size_t entry = size_t{base} + t + k * block_size;
      products[t + k * block_size] = values[entry] * x[columns[entry]];
    }
  } else {
    for (uint32_t entry = base + t; entry < nonzeros; entry += block_size) {
      products[entry - base] = values[entry] * x[columns[entry]];
    }
  }
  __syncthreads();

  // All lanes go round as often, so none is missing from a shuffle.
  for (uint32_t top = first; top <= last; top += block_size / group_size) {
    const uint32_t row = top + t / group_size;
    const uint32_t start = max(row_starts[row], base) - base;         // <-- here
    const uint32_t end = min(row_starts[row + 1] - base, tile_size);  // <-- here
    float sum = 0;
    for (uint32_t i = start + member; i < end; i += group_size) sum += products[i];
    sum = group_sum(sum);
    // Other blocks may have parts of the same row.
    if (member == 0 && row <= last) atomicAdd(&y[row], sum);
  }
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  if (nonzeros == 0) return;
  const unsigned tiles = (nonzeros + tile_size - 1) / tile_size;
  find_first_rows<<<tiles / block_size + 1, block_size>>>(row_starts, rows, tiles);
  multiply_tiles<<<tiles, block_size>>>(row_starts, columns, values, x, y, nonzeros);
}
