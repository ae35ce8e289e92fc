// Counters stay in registers, since each value is compared with all of them. With fewer than 32
// counters, a thread passes over its column several times.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int counters = 32;
constexpr int unroll = 4;

__global__ void find_modes(const uint32_t* __restrict__ in, uint32_t* __restrict__ out, size_t rows,
                           size_t columns) {
  const size_t column = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (column >= columns) return;
  uint32_t mode = 0, most = 0;
#pragma unroll 1
  for (uint32_t lowest = 0; lowest < 32; lowest += counters) {
    uint32_t counts[counters] = {};
#pragma unroll unroll
    for (size_t row = 0; row < rows; ++row) {
      const uint32_t value = in[row * columns + column] - lowest;
#pragma unroll
      for (int k = 0; k < counters; ++k) counts[k] += value == k;
    }
#pragma unroll
    for (int k = 0; k < counters; ++k) {
      if (counts[k] > most) {
        most = counts[k];
        mode = lowest + k;
      }
    }
  }
  out[column] = mode;
}

void column_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  if (columns == 0) return;
  find_modes<<<(columns + block_size - 1) / block_size, block_size>>>(in, out, rows, columns);
}
