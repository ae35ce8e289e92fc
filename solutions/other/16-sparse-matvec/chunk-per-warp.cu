// The plainest way to balance: one kernel, and no shared memory. Each warp takes 1,024 entries,
// searches for the row of the first, and adds up its rows one after another.

#include "task.hpp"

constexpr unsigned threads = 128;
constexpr unsigned chunk = 1024;

__global__ void multiply_chunks(const uint32_t* row_starts, const uint32_t* columns,
                                const float* values, const float* x, float* y, unsigned rows,
                                unsigned nonzeros) {
  const unsigned lane = threadIdx.x % 32;
  unsigned start = (blockIdx.x * threads + threadIdx.x) / 32 * chunk;
  const unsigned stop = min(start + chunk, nonzeros);

  unsigned row = 0;
  for (unsigned step = 1 << 20; step > 0; step /= 2) {
    if (row + step < rows && row_starts[row + step] <= start) row += step;
  }

  for (; start < stop; ++row) {
    const unsigned end = min(row_starts[row + 1], stop);
    if (end == start) continue;
    float sum = 0;
    for (unsigned e = start + lane; e < end; e += 32) sum += values[e] * x[columns[e]];
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
    if (lane == 0) atomicAdd(&y[row], sum);
    start = end;
  }
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  const unsigned blocks = nonzeros / (threads / 32 * chunk) + 1;
  multiply_chunks<<<blocks, threads>>>(row_starts, columns, values, x, y, rows, nonzeros);
}
