#include "task.hpp"

constexpr unsigned values = 32;
constexpr unsigned block_columns = 64;
constexpr unsigned sharers = 4;  // The threads that take turns at one column's rows.
constexpr unsigned batch = 16;   // The rows that a thread has in flight.

using Counts = uint32_t[values][block_columns];

//! [count_rows]
// The sharers of a column are in different warps, so a lane still has its bank to itself.
__device__ void count_rows(Counts& counts, const uint32_t* column, size_t rows, size_t columns) {
  size_t row = threadIdx.y;
  for (; row + (batch - 1) * sharers < rows; row += batch * sharers) {
    uint32_t loaded[batch];
    for (unsigned k = 0; k < batch; ++k) loaded[k] = __ldcs(&column[(row + k * sharers) * columns]);
    for (unsigned k = 0; k < batch; ++k) atomicAdd(&counts[loaded[k]][threadIdx.x], 1);
  }
  for (; row < rows; row += sharers) atomicAdd(&counts[column[row * columns]][threadIdx.x], 1);
}
//! [count_rows]

__global__ void find_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  __shared__ Counts counts;
  const unsigned t = threadIdx.x;
  const size_t column = size_t{blockIdx.x} * block_columns + t;

  for (unsigned value = threadIdx.y; value < values; value += sharers) counts[value][t] = 0;
  __syncthreads();
  if (column < columns) count_rows(counts, in + column, rows, columns);
  __syncthreads();
  if (column >= columns || threadIdx.y != 0) return;

  uint32_t mode = 0, most = 0;
  for (unsigned value = 0; value < values; ++value) {
    const uint32_t count = counts[value][t];  // shared load: 1 wavefront
    if (count > most) {
      mode = value;
      most = count;
    }
  }
  out[column] = mode;
}

void column_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  if (columns == 0) return;
  const unsigned blocks = (columns + block_columns - 1) / block_columns;
  find_modes<<<blocks, dim3(block_columns, sharers)>>>(in, out, rows, columns);
}
