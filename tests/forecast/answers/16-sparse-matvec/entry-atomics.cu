// A thread takes `items` entries in a run, and finds the row of the first by bisection. It adds its
// part of each row to `y` atomically.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 1;

__global__ void multiply_entries(const uint32_t* row_starts, const uint32_t* columns,
                                 const float* values, const float* x, float* y, unsigned rows,
                                 unsigned nonzeros) {
  const unsigned first = (blockIdx.x * block_size + threadIdx.x) * items;
  if (first >= nonzeros) return;
  unsigned row = 0;
  for (unsigned past = rows; past - row > 1;) {
    const unsigned middle = (row + past) / 2;
    if (row_starts[middle] <= first)
      row = middle;
    else
      past = middle;
  }
  float sum = values[first] * x[columns[first]];
  for (unsigned e = first + 1; e < min(first + items, nonzeros); ++e) {
    if (e >= row_starts[row + 1]) {
      atomicAdd(&y[row], sum);
      sum = 0.0f;
      while (e >= row_starts[row + 1]) ++row;
    }
    sum += values[e] * x[columns[e]];
  }
  atomicAdd(&y[row], sum);
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  if (rows == 0) return;
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  if (nonzeros == 0) return;
  const unsigned blocks = (nonzeros + block_size * items - 1) / (block_size * items);
  multiply_entries<<<blocks, block_size>>>(row_starts, columns, values, x, y, rows, nonzeros);
}
