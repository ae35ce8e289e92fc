// Interleaved counters. Every load of a batch has its own guard, so no loop for the last rows.
#include "task.hpp"

constexpr int block_size = 128;
constexpr int batch = 8;

__global__ void modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  __shared__ uint32_t counts[32][block_size];
  size_t c = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (c >= columns) return;
  for (int v = 0; v < 32; ++v) counts[v][threadIdx.x] = 0;
  for (size_t r = 0; r < rows; r += batch) {
    uint32_t v[batch];
#pragma unroll
    for (int k = 0; k < batch; ++k) v[k] = r + k < rows ? in[(r + k) * columns + c] : 32;
#pragma unroll
    for (int k = 0; k < batch; ++k)
      if (v[k] < 32) ++counts[v[k]][threadIdx.x];
  }
  uint32_t mode = 0;
  for (int v = 1; v < 32; ++v)
    if (counts[v][threadIdx.x] > counts[mode][threadIdx.x]) mode = v;
  out[c] = mode;
}
void column_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  if (columns)
    modes<<<(columns + block_size - 1) / block_size, block_size>>>(in, out, rows, columns);
}
