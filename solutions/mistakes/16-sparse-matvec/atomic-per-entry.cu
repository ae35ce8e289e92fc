// Eight lanes share each row, and in place of shuffles each adds its products straight to y. All
// the entries of a row queue at one word.
// expect: efficient technique

#include "task.hpp"

constexpr unsigned block_size = 256;
constexpr unsigned group_size = 8;

__global__ void multiply_rows(const uint32_t* row_starts, const uint32_t* columns,
                              const float* values, const float* x, float* y, uint32_t rows) {
  const uint32_t row = (blockIdx.x * block_size + threadIdx.x) / group_size;
  if (row >= rows) return;
  const uint32_t start = row_starts[row], end = row_starts[row + 1];
  for (uint32_t entry = start + threadIdx.x % group_size; entry < end; entry += group_size) {
    atomicAdd(&y[row], values[entry] * x[columns[entry]]);  // <-- here
  }
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  if (rows == 0) return;
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  const unsigned blocks = (rows * group_size + block_size - 1) / block_size;
  multiply_rows<<<blocks, block_size>>>(row_starts, columns, values, x, y, rows);
}
