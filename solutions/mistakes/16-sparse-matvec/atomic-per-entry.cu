// A thread for each entry, which finds its row and adds its product to y. The load is perfectly
// balanced, but all the entries of a row queue at one word.
// expect: efficient technique

#include "task.hpp"

constexpr unsigned block_size = 256;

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

__global__ void multiply_entries(const uint32_t* row_starts, const uint32_t* columns,
                                 const float* values, const float* x, float* y, uint32_t rows,
                                 uint32_t nonzeros) {
  const uint32_t entry = blockIdx.x * block_size + threadIdx.x;
  if (entry >= nonzeros) return;
  const uint32_t row = row_of(entry, row_starts, rows);
  atomicAdd(&y[row], values[entry] * x[columns[entry]]);  // <-- here
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  if (nonzeros == 0) return;
  const unsigned blocks = (nonzeros + block_size - 1) / block_size;
  multiply_entries<<<blocks, block_size>>>(row_starts, columns, values, x, y, rows, nonzeros);
}
