// Each warp takes as many entries, 32 at a time. A segmented scan adds up the lanes that share a
// row, and the last of them adds to `y` atomically.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int rounds = 8;

// The row of entry `e`, which is not before `row`. The steps double, and then halve.
__device__ unsigned find_row(const uint32_t* row_starts, unsigned rows, unsigned row, unsigned e) {
  unsigned step = 1;
  for (; row + step < rows && row_starts[row + step] <= e; step *= 2) row += step;
  for (step /= 2; step > 0; step /= 2) {
    if (row + step < rows && row_starts[row + step] <= e) row += step;
  }
  return row;
}

__global__ void multiply_entries(const uint32_t* __restrict__ row_starts,
                                 const uint32_t* __restrict__ columns,
                                 const float* __restrict__ values, const float* __restrict__ x,
                                 float* __restrict__ y, unsigned rows, unsigned nonzeros) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned first = (blockIdx.x * block_size + threadIdx.x - lane) * rounds;
  unsigned row = 0;
  for (unsigned start = first; start < min(first + 32 * rounds, nonzeros); start += 32) {
    const unsigned e = start + lane;
    float sum = e < nonzeros ? values[e] * x[columns[e]] : 0.0f;
    row = find_row(row_starts, rows, row, e);
    for (unsigned distance = 1; distance < 32; distance *= 2) {
      const float other_sum = __shfl_up_sync(0xffffffff, sum, distance);
      const unsigned other_row = __shfl_up_sync(0xffffffff, row, distance);
      if (lane >= distance && other_row == row) sum += other_sum;
    }
    const unsigned next_row = __shfl_down_sync(0xffffffff, row, 1);
    if (lane == 31 || next_row != row) atomicAdd(&y[row], sum);
    row = __shfl_sync(0xffffffff, row, 31);
  }
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  if (rows == 0) return;
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  if (nonzeros == 0) return;
  const unsigned blocks = (nonzeros + block_size * rounds - 1) / (block_size * rounds);
  multiply_entries<<<blocks, block_size>>>(row_starts, columns, values, x, y, rows, nonzeros);
}
