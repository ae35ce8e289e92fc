// A few lanes take each short row. Long rows go on a list, and a second kernel gives each a block.

#include "task.hpp"

constexpr int lanes = 8;
constexpr int longest_short = 256;
constexpr int long_block_size = 256;

constexpr unsigned block_size = 256, long_blocks = 1024;

__device__ unsigned long_count;
__device__ unsigned long_rows[(1 << 26) / longest_short];

__global__ void clear_list() {
  long_count = 0;
}

__global__ void multiply_short(const uint32_t* __restrict__ row_starts,
                               const uint32_t* __restrict__ columns,
                               const float* __restrict__ values, const float* __restrict__ x,
                               float* __restrict__ y, unsigned rows) {
  const unsigned row = (blockIdx.x * block_size + threadIdx.x) / lanes, lane = threadIdx.x % lanes;
  const int start = row_starts[min(row, rows)], end = row_starts[min(row + 1, rows)];
  float sum = 0.0f;
  if (end - start <= longest_short) {
    for (int e = start + lane; e < end; e += lanes) sum += values[e] * x[columns[e]];
  } else if (lane == 0) {
    long_rows[atomicAdd(&long_count, 1)] = row;
  }
  for (int distance = lanes / 2; distance > 0; distance /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, distance, lanes);
  if (row < rows && lane == 0) y[row] = sum;
}

__global__ void multiply_long(const uint32_t* __restrict__ row_starts,
                              const uint32_t* __restrict__ columns,
                              const float* __restrict__ values, const float* __restrict__ x,
                              float* __restrict__ y) {
  for (unsigned i = blockIdx.x; i < long_count; i += long_blocks) {
    const unsigned row = long_rows[i];
    const int end = row_starts[row + 1];
    float sum = 0.0f;
    for (int e = row_starts[row] + threadIdx.x; e < end; e += long_block_size)
      sum += values[e] * x[columns[e]];
    for (int distance = 16; distance > 0; distance /= 2)
      sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (threadIdx.x % 32 == 0) atomicAdd(&y[row], sum);
  }
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t) {
  if (rows == 0) return;
  clear_list<<<1, 1>>>();
  const unsigned blocks = (rows * lanes + block_size - 1) / block_size;
  multiply_short<<<blocks, block_size>>>(row_starts, columns, values, x, y, rows);
  multiply_long<<<long_blocks, long_block_size>>>(row_starts, columns, values, x, y);
}
