// Lesson 16: y[r] is the sum of values[e] * x[columns[e]] over the entries e of row r.
// Read lessons/16-sparse-matvec/lesson.md, then run: ./warplab check 16

#include "task.hpp"

constexpr unsigned block_size = 256;
constexpr unsigned entries_each = 8;
constexpr unsigned tile_size = block_size * entries_each;
constexpr unsigned most_entries = 1 << 26;

// The row of each tile's first entry, and then the last row.
__device__ uint32_t first_rows[most_entries / tile_size + 1];

// The last row that starts at or before `entry`.
__device__ uint32_t row_of(uint32_t entry, const uint32_t* row_starts, uint32_t rows) {
  // TODO: a binary search.
  return 0;
}

__global__ void find_first_rows(const uint32_t* row_starts, uint32_t rows, uint32_t tiles) {
  const uint32_t tile = blockIdx.x * block_size + threadIdx.x;
  if (tile <= tiles) first_rows[tile] = row_of(tile * tile_size, row_starts, rows);
}

__global__ void multiply_tiles(const uint32_t* row_starts, const uint32_t* columns,
                               const float* values, const float* x, float* y, uint32_t nonzeros) {
  // This block's tile starts at entry blockIdx.x * tile_size. The last tile may be short.
  // TODO: put the products of the tile's entries in shared memory.

  const uint32_t first = first_rows[blockIdx.x], last = first_rows[blockIdx.x + 1];
  for (uint32_t row = first + threadIdx.x; row <= last; row += block_size) {
    // TODO: add up the part of this row that lies in the tile, and add that to y[row].
  }
  // TODO (last): once the sums are right, give each row four lanes.
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  // TODO (start here): y holds garbage, also when there is no entry.
  if (nonzeros == 0) return;
  const unsigned tiles = (nonzeros + tile_size - 1) / tile_size;
  find_first_rows<<<tiles / block_size + 1, block_size>>>(row_starts, rows, tiles);
  multiply_tiles<<<tiles, block_size>>>(row_starts, columns, values, x, y, nonzeros);
}
