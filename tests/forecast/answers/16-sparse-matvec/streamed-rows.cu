// A block has a row for each thread. It streams their products through shared memory, a tile at a
// time, and each thread adds up those of its own row.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 8;

__global__ void multiply_rows(const uint32_t* __restrict__ row_starts,
                              const uint32_t* __restrict__ columns,
                              const float* __restrict__ values, const float* __restrict__ x,
                              float* __restrict__ y, unsigned rows) {
  constexpr unsigned tile = block_size * items;
  __shared__ float products[tile];
  const unsigned first_row = blockIdx.x * block_size, row = first_row + threadIdx.x;
  const unsigned own_start = row_starts[min(row, rows)], own_end = row_starts[min(row + 1, rows)];
  const unsigned end = row_starts[min(first_row + block_size, rows)];
  float sum = 0.0f;
  for (unsigned start = row_starts[first_row]; start < end; start += tile) {
#pragma unroll
    for (int k = 0; k < items; ++k) {
      const unsigned i = k * block_size + threadIdx.x;
      if (start + i < end) products[i] = values[start + i] * x[columns[start + i]];
    }
    __syncthreads();
    for (unsigned e = max(own_start, start); e < min(own_end, start + tile); ++e)
      sum += products[e - start];
    __syncthreads();
  }
  if (row < rows) y[row] = sum;
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t) {
  if (rows == 0) return;
  multiply_rows<<<(rows + block_size - 1) / block_size, block_size>>>(row_starts, columns, values,
                                                                      x, y, rows);
}
