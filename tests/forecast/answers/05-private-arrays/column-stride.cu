// Interleaved counters in shared memory. A grid sized by the multiprocessor count strides over the
// columns, and guards each load of a batch.
#include <algorithm>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int blocks_per_sm = 6;
constexpr int batch = 4;

__global__ void find_modes(const uint32_t* in, uint32_t* out, int rows, int columns) {
  __shared__ uint32_t counts[32][block_size];
  const int t = threadIdx.x;
  for (int column = blockIdx.x * block_size + t; column < columns;
       column += gridDim.x * block_size) {
    for (int value = 0; value < 32; ++value) counts[value][t] = 0;
#pragma unroll 1
    for (int row = 0; row < rows; row += batch) {
      uint32_t held[batch];
      for (int k = 0; k < batch; ++k)
        held[k] = row + k < rows ? in[(row + k) * columns + column] : 0;
      for (int k = 0; k < batch; ++k) counts[held[k]][t] += row + k < rows;
    }
    uint32_t best = 0;
    for (int value = 0; value < 32; ++value) {
      if (counts[value][t] > counts[best][t]) best = value;
    }
    out[column] = best;
  }
}

void column_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  if (columns == 0) return;
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  const size_t needed = (columns + block_size - 1) / block_size;
  const size_t most = sms * blocks_per_sm;
  find_modes<<<std::min(needed, most), block_size>>>(in, out, rows, columns);
}
