// A few lanes stride over each row, and each adds its own sum to `y` atomically.

#include "task.hpp"

constexpr int lanes = 32;
constexpr int block_size = 256;

__global__ void add_rows(const uint32_t* row_starts, const uint32_t* columns, const float* values,
                         const float* x, float* y, size_t rows) {
  const size_t row = (blockIdx.x * block_size + threadIdx.x) / lanes;
  if (row >= rows) return;
  const uint32_t first = row_starts[row] + threadIdx.x % lanes, last = row_starts[row + 1];
  if (first >= last) return;
  float sum = 0.0f;
  for (uint32_t e = first; e < last; e += lanes) sum += values[e] * x[columns[e]];
  atomicAdd(&y[row], sum);
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t) {
  if (rows == 0) return;
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  const size_t blocks = (rows * lanes + block_size - 1) / block_size;
  add_rows<<<blocks, block_size>>>(row_starts, columns, values, x, y, rows);
}
