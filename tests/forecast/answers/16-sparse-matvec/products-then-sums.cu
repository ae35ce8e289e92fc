// One kernel stores every entry's product in global memory. A second adds up each row's, with
// `lanes` lanes.

#include "task.hpp"

constexpr int lanes = 1;
constexpr int block_size = 256;

__device__ float products[1 << 26];

__global__ void multiply(const uint32_t* columns, const float* values, const float* x,
                         size_t nonzeros) {
  const size_t e = blockIdx.x * block_size + threadIdx.x;
  if (e < nonzeros) products[e] = values[e] * x[columns[e]];
}

__global__ void add_rows(const uint32_t* row_starts, float* y, size_t rows) {
  const size_t row = (blockIdx.x * block_size + threadIdx.x) / lanes;
  const unsigned lane = threadIdx.x % lanes;
  float sum = 0.0f;
  if (row < rows)
    for (uint32_t e = row_starts[row] + lane; e < row_starts[row + 1]; e += lanes)
      sum += products[e];
  for (int offset = lanes / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(~0u, sum, offset);
  if (row < rows && lane == 0) y[row] = sum;
}

size_t blocks_for(size_t threads) {
  return (threads + block_size - 1) / block_size;
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  if (rows == 0) return;
  if (nonzeros > 0) multiply<<<blocks_for(nonzeros), block_size>>>(columns, values, x, nonzeros);
  add_rows<<<blocks_for(rows * lanes), block_size>>>(row_starts, y, rows);
}
