// Each warp has its own table of counters. A pointer walks down the column, unrolled by a pragma.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int unroll = 8;

__global__ void modes(const uint32_t* __restrict__ in, uint32_t* __restrict__ out, unsigned rows,
                      size_t columns) {
  __shared__ uint32_t tables[block_size / 32][32][32];
  size_t c = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (c >= columns) return;
  uint32_t* mine = &tables[threadIdx.x / 32][0][threadIdx.x % 32];
  for (int v = 0; v < 32; ++v) mine[32 * v] = 0;
  const uint32_t* p = in + c;
#pragma unroll unroll
  for (unsigned r = 0; r < rows; ++r, p += columns) ++mine[32 * *p];
  uint32_t mode = 0, best = 0;
  for (int v = 0; v < 32; ++v)
    if (mine[32 * v] > best) best = mine[32 * v], mode = v;
  out[c] = mode;
}
void column_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  if (columns)
    modes<<<(columns + block_size - 1) / block_size, block_size>>>(in, out, rows, columns);
}
