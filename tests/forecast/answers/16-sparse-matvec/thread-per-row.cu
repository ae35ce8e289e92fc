// Each thread adds up one row.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int unroll = 4;

__global__ void multiply_rows(const uint32_t* row_starts, const uint32_t* columns,
                              const float* values, const float* x, float* y, unsigned rows) {
  const unsigned row = blockIdx.x * block_size + threadIdx.x;
  if (row >= rows) return;
  const int end = row_starts[row + 1];
  float sum = 0.0f;
#pragma unroll unroll
  for (int e = row_starts[row]; e < end; ++e) sum += values[e] * x[columns[e]];
  y[row] = sum;
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t) {
  if (rows == 0) return;
  multiply_rows<<<(rows + block_size - 1) / block_size, block_size>>>(row_starts, columns, values,
                                                                      x, y, rows);
}
