// A whole block strides over each row, and adds up by a tree in shared memory.

#include "task.hpp"

constexpr int block_size = 128;

__global__ void multiply_row(const uint32_t* row_starts, const uint32_t* columns,
                             const float* values, const float* x, float* y) {
  __shared__ float sums[block_size];
  const unsigned row = blockIdx.x, t = threadIdx.x;
  float sum = 0.0f;
  for (uint32_t e = row_starts[row] + t; e < row_starts[row + 1]; e += block_size)
    sum += values[e] * x[columns[e]];
  sums[t] = sum;
  for (unsigned half = block_size / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) sums[t] += sums[t + half];
  }
  if (t == 0) y[row] = sums[0];
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t) {
  if (rows == 0) return;
  multiply_row<<<rows, block_size>>>(row_starts, columns, values, x, y);
}
