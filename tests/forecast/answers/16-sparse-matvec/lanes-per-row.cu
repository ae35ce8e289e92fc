// A warp, or a part of one, strides over a row and adds up by shuffles.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int lanes = 32;

__global__ void multiply_rows(const uint32_t* __restrict__ row_starts,
                              const uint32_t* __restrict__ columns,
                              const float* __restrict__ values, const float* __restrict__ x,
                              float* __restrict__ y, unsigned rows) {
  const unsigned row = (blockIdx.x * block_size + threadIdx.x) / lanes, lane = threadIdx.x % lanes;
  float sum = 0.0f;
  if (row < rows) {
    const int end = row_starts[row + 1];
    for (int e = row_starts[row] + lane; e < end; e += lanes) sum += values[e] * x[columns[e]];
  }
  for (int distance = lanes / 2; distance > 0; distance /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, distance, lanes);
  if (row < rows && lane == 0) y[row] = sum;
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t) {
  if (rows == 0) return;
  const unsigned blocks = (rows * lanes + block_size - 1) / block_size;
  multiply_rows<<<blocks, block_size>>>(row_starts, columns, values, x, y, rows);
}
