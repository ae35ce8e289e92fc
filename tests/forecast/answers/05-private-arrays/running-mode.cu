// Interleaved counters in shared memory, with the mode kept up to date while counting, so there is
// no search at the end. Padding may be added to each value's row of counters.
#include "task.hpp"

constexpr int block_size = 128;
constexpr int batch = 8;
constexpr int padding = 0;

__global__ void modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  __shared__ uint32_t counts[32][block_size + padding];
  const size_t c = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (c >= columns) return;
  for (int v = 0; v < 32; ++v) counts[v][threadIdx.x] = 0;
  uint32_t mode = 0;
  uint32_t best = 0;
  const auto count = [&](uint32_t value) {
    const uint32_t seen = ++counts[value][threadIdx.x];
    if (seen > best || (seen == best && value < mode)) {
      best = seen;
      mode = value;
    }
  };
  size_t r = 0;
#pragma unroll 1
  for (; r + batch <= rows; r += batch) {
    uint32_t value[batch];
#pragma unroll
    for (int k = 0; k < batch; ++k) value[k] = in[(r + k) * columns + c];
#pragma unroll
    for (int k = 0; k < batch; ++k) count(value[k]);
  }
  for (; r < rows; ++r) count(in[r * columns + c]);
  out[c] = mode;
}

void column_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  if (columns == 0) return;
  const unsigned blocks = (columns + block_size - 1) / block_size;
  modes<<<blocks, block_size>>>(in, out, rows, columns);
}
