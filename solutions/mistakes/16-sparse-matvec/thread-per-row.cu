// A thread for each row. The lanes of a request are a row apart, and each uses an eighth of its
// sector.
// expect: efficient uncoalesced

#include "task.hpp"

constexpr unsigned block_size = 256;

__global__ void multiply_rows(const uint32_t* row_starts, const uint32_t* columns,
                              const float* values, const float* x, float* y, uint32_t rows) {
  const uint32_t row = blockIdx.x * block_size + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (uint32_t entry = row_starts[row]; entry < row_starts[row + 1]; ++entry) {
    sum += values[entry] * x[columns[entry]];  // <-- here
  }
  y[row] = sum;
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  if (rows == 0) return;
  const unsigned blocks = (rows + block_size - 1) / block_size;
  multiply_rows<<<blocks, block_size>>>(row_starts, columns, values, x, y, rows);
}
