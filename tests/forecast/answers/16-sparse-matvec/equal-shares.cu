// Each block has `share` entries, and one kernel finds the row in which each share starts. A second
// puts the products in shared memory, where a few lanes add up each row's part for an atomic.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int share = 2048;
constexpr int lanes = 4;

__device__ uint32_t first_rows[(1 << 26) / share + 1];

__global__ void find_rows(const uint32_t* row_starts, uint32_t rows, uint32_t nonzeros,
                          uint32_t shares) {
  const uint32_t s = blockIdx.x * block_size + threadIdx.x;
  if (s > shares) return;
  const uint32_t entry = min(s * share, nonzeros - 1);
  uint32_t low = 0, high = rows;
  while (high - low > 1) {
    const uint32_t middle = (low + high) / 2;
    if (row_starts[middle] <= entry)
      low = middle;
    else
      high = middle;
  }
  first_rows[s] = low;
}

__global__ void multiply_share(const uint32_t* row_starts, const uint32_t* columns,
                               const float* values, const float* x, float* y, uint32_t nonzeros) {
  __shared__ float products[share];
  const uint32_t first = blockIdx.x * share, last = min(first + share, nonzeros);
#pragma unroll
  for (int i = 0; i < share; i += block_size) {
    const uint32_t e = first + i + threadIdx.x;
    if (e < last) products[e - first] = values[e] * x[columns[e]];
  }
  __syncthreads();
  const uint32_t last_row = first_rows[blockIdx.x + 1], lane = threadIdx.x % lanes;
  for (uint32_t top = first_rows[blockIdx.x]; top <= last_row; top += block_size / lanes) {
    const uint32_t row = top + threadIdx.x / lanes;
    float sum = 0.0f;
    if (row <= last_row) {
      const uint32_t from = max(row_starts[row], first), to = min(row_starts[row + 1], last);
      for (uint32_t e = from + lane; e < to; e += lanes) sum += products[e - first];
    }
    for (int offset = lanes / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(~0u, sum, offset);
    if (row <= last_row && lane == 0) atomicAdd(&y[row], sum);
  }
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  if (rows == 0) return;
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  if (nonzeros == 0) return;
  const size_t shares = (nonzeros + share - 1) / share;
  find_rows<<<shares / block_size + 1, block_size>>>(row_starts, rows, nonzeros, shares);
  multiply_share<<<shares, block_size>>>(row_starts, columns, values, x, y, nonzeros);
}
