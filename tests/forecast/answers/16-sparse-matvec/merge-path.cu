// The entries and the ends of rows make one list, of which each thread takes `items` steps. One
// kernel finds where each block starts. The next stages a block's products in shared memory.

#include "task.hpp"

constexpr int block_size = 128;
constexpr int items = 7;

constexpr int tile = block_size * items;

__device__ int first_rows[((1 << 26) + (1 << 21)) / tile + 2];

// How many rows end in the first `steps` steps.
__device__ int rows_ended(const uint32_t* ends, int rows, int entries, int steps) {
  int low = max(steps - entries, 0), high = min(steps, rows);
  while (low < high) {
    const int middle = (low + high) / 2;
    if (static_cast<int>(ends[middle]) + middle < steps)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

__global__ void split(const uint32_t* row_starts, int rows, int nonzeros, int tiles) {
  const int t = blockIdx.x * block_size + threadIdx.x;
  if (t <= tiles)
    first_rows[t] = rows_ended(row_starts + 1, rows, nonzeros, min(t * tile, rows + nonzeros));
}

__global__ void multiply_tile(const uint32_t* __restrict__ row_starts,
                              const uint32_t* __restrict__ columns,
                              const float* __restrict__ values, const float* __restrict__ x,
                              float* __restrict__ y, int all_steps) {
  __shared__ uint32_t ends[tile];
  __shared__ float products[tile];
  const int start = blockIdx.x * tile, steps = min(tile, all_steps - start);
  const int first_row = first_rows[blockIdx.x], rows = first_rows[blockIdx.x + 1] - first_row;
  const int first_entry = start - first_row, entries = steps - rows;
#pragma unroll
  for (int k = 0; k < items; ++k) {
    const int i = k * block_size + threadIdx.x;
    if (i < entries) products[i] = values[first_entry + i] * x[columns[first_entry + i]];
  }
  for (int r = threadIdx.x; r < rows; r += block_size)
    ends[r] = row_starts[first_row + r + 1] - first_entry;
  __syncthreads();

  const int own = threadIdx.x * items;
  if (own >= steps) return;
  int row = rows_ended(ends, rows, entries, own);
  unsigned entry = own - row;
  float sum = 0.0f;
  for (int k = 0; k < items && own + k < steps; ++k) {
    if (row == rows || entry < ends[row]) {
      sum += products[entry++];
    } else {
      if (sum != 0.0f) atomicAdd(&y[first_row + row], sum);
      sum = 0.0f;
      ++row;
    }
  }
  if (sum != 0.0f) atomicAdd(&y[first_row + row], sum);
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  if (rows == 0) return;
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  const int tiles = (rows + nonzeros + tile - 1) / tile;
  split<<<tiles / block_size + 1, block_size>>>(row_starts, rows, nonzeros, tiles);
  multiply_tile<<<tiles, block_size>>>(row_starts, columns, values, x, y, rows + nonzeros);
}
