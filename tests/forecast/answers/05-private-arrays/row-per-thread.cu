// Each thread's counters lie side by side in shared memory, so the value chooses the bank.
#include "task.hpp"

constexpr int block_size = 128;
constexpr int padding = 1;
constexpr int batch = 8;

__global__ void find_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  __shared__ uint32_t counts[block_size][32 + padding];
  uint32_t* mine = counts[threadIdx.x];
  const size_t column = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (column >= columns) return;
  for (int value = 0; value < 32; ++value) mine[value] = 0;
  size_t row = 0;
  for (; row + batch <= rows; row += batch) {
    uint32_t held[batch];
    for (int k = 0; k < batch; ++k) held[k] = in[(row + k) * columns + column];
    for (int k = 0; k < batch; ++k) ++mine[held[k]];
  }
  for (; row < rows; ++row) ++mine[in[row * columns + column]];
  uint32_t mode = 0;
  for (int value = 1; value < 32; ++value) {
    if (mine[value] > mine[mode]) mode = value;
  }
  out[column] = mode;
}

void column_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  if (columns == 0) return;
  find_modes<<<(columns + block_size - 1) / block_size, block_size>>>(in, out, rows, columns);
}
