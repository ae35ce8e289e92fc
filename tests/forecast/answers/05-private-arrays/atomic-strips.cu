// A two-dimensional block takes a strip of columns. The threads of a column share its rows, and
// count with atomics in shared memory.
#include "task.hpp"

constexpr int strip = 32;
constexpr int sharers = 8;
constexpr int unroll = 4;

__global__ void find_modes(const uint32_t* __restrict__ in, uint32_t* __restrict__ out, size_t rows,
                           size_t columns) {
  __shared__ uint32_t counts[32][strip];
  const size_t column = size_t{blockIdx.x} * strip + threadIdx.x;
  for (int value = threadIdx.y; value < 32; value += sharers) counts[value][threadIdx.x] = 0;
  __syncthreads();
  if (column < columns) {
#pragma unroll unroll
    for (size_t row = threadIdx.y; row < rows; row += sharers) {
      atomicAdd(&counts[in[row * columns + column]][threadIdx.x], 1);
    }
  }
  __syncthreads();
  if (column >= columns || threadIdx.y > 0) return;
  uint32_t mode = 0;
  for (int value = 1; value < 32; ++value) {
    if (counts[value][threadIdx.x] > counts[mode][threadIdx.x]) mode = value;
  }
  out[column] = mode;
}

void column_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  if (columns == 0) return;
  find_modes<<<(columns + strip - 1) / strip, dim3(strip, sharers)>>>(in, out, rows, columns);
}
