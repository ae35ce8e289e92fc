// Each thread takes a few neighbouring columns, and loads them singly, a row at a time.
#include "task.hpp"

constexpr int block_size = 128;
constexpr int items = 2;
constexpr int unroll = 4;

__global__ void find_modes(const uint32_t* __restrict__ in, uint32_t* __restrict__ out, size_t rows,
                           size_t columns) {
  __shared__ uint32_t counts[items][32][block_size];
  const int t = threadIdx.x;
  const size_t first = (size_t{blockIdx.x} * block_size + t) * items;
  if (first >= columns) return;
  for (int k = 0; k < items; ++k) {
    for (int value = 0; value < 32; ++value) counts[k][value][t] = 0;
  }
#pragma unroll unroll
  for (size_t row = 0; row < rows; ++row) {
    uint32_t held[items];
    for (int k = 0; k < items; ++k)
      held[k] = first + k < columns ? in[row * columns + first + k] : 0;
    for (int k = 0; k < items; ++k) ++counts[k][held[k]][t];
  }
  for (int k = 0; k < items && first + k < columns; ++k) {
    uint32_t mode = 0;
    for (int value = 1; value < 32; ++value) {
      if (counts[k][value][t] > counts[k][mode][t]) mode = value;
    }
    out[first + k] = mode;
  }
}

void column_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  if (columns == 0) return;
  const size_t tile = block_size * items;
  find_modes<<<(columns + tile - 1) / tile, block_size>>>(in, out, rows, columns);
}
