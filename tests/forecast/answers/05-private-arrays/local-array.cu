// A plain array of counters for each thread, which lives in local memory. Spare shared memory cuts
// the occupancy, and leaves less room for L1.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int unroll = 4;
constexpr int spare_kib = 0;

__global__ void find_modes(const uint32_t* __restrict__ in, uint32_t* __restrict__ out, size_t rows,
                           size_t columns) {
  const size_t column = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (column >= columns) return;
  uint32_t counts[32] = {};
#pragma unroll unroll
  for (size_t row = 0; row < rows; ++row) ++counts[in[row * columns + column]];
  uint32_t mode = 0;
  for (int value = 1; value < 32; ++value) {
    if (counts[value] > counts[mode]) mode = value;
  }
  out[column] = mode;
}

void column_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  if (columns == 0) return;
  const size_t blocks = (columns + block_size - 1) / block_size;
  find_modes<<<blocks, block_size, spare_kib * 1024>>>(in, out, rows, columns);
}
