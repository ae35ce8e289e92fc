// A warp for each row. The loads are coalesced, but one warp walks the longest row alone, long
// after all the others have finished.
// expect: efficient few-bytes-in-flight advice

#include "task.hpp"

constexpr unsigned block_size = 256;
constexpr unsigned all_lanes = 0xffffffff;

// Lane 0 gets the sum of the warp's values.
__device__ float warp_sum(float value) {
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(all_lanes, value, distance);
  }
  return value;
}

__global__ void multiply_rows(const uint32_t* row_starts, const uint32_t* columns,
                              const float* values, const float* x, float* y, uint32_t rows) {
  const uint32_t row = (blockIdx.x * block_size + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  const uint32_t start = row_starts[row], end = row_starts[row + 1];
  float sum = 0;
  for (uint32_t entry = start + lane; entry < end; entry += 32) {
    sum += values[entry] * x[columns[entry]];  // <-- here
  }
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  if (rows == 0) return;
  const unsigned blocks = (rows * 32 + block_size - 1) / block_size;
  multiply_rows<<<blocks, block_size>>>(row_starts, columns, values, x, y, rows);
}
