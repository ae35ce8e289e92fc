// Each lane adds up its own row if that is short. The warp then votes, and takes the long ones
// together, one after another.

#include "task.hpp"

constexpr int block_size = 128;
constexpr int longest_short = 32;

__global__ void multiply_rows(const uint32_t* row_starts, const uint32_t* columns,
                              const float* values, const float* x, float* y, size_t rows) {
  const unsigned row = blockIdx.x * block_size + threadIdx.x, lane = threadIdx.x % 32;
  const uint32_t first = row < rows ? row_starts[row] : 0,
                 last = row < rows ? row_starts[row + 1] : 0;
  const bool is_long = last - first > longest_short;
  float own = 0.0f;
  if (!is_long)
    for (uint32_t e = first; e < last; ++e) own += values[e] * x[columns[e]];
  for (unsigned waiting = __ballot_sync(~0u, is_long); waiting != 0; waiting &= waiting - 1) {
    const unsigned owner = __ffs(waiting) - 1;
    const uint32_t from = __shfl_sync(~0u, first, owner), to = __shfl_sync(~0u, last, owner);
    float sum = 0.0f;
    for (uint32_t e = from + lane; e < to; e += 32) sum += values[e] * x[columns[e]];
    for (int mask = 16; mask > 0; mask /= 2) sum += __shfl_xor_sync(~0u, sum, mask);
    if (lane == owner) own = sum;
  }
  if (row < rows) y[row] = own;
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t) {
  if (rows == 0) return;
  const size_t blocks = (rows + block_size - 1) / block_size;
  multiply_rows<<<blocks, block_size>>>(row_starts, columns, values, x, y, rows);
}
