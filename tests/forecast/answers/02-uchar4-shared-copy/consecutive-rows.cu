// A block mirrors a few consecutive rows, one after another, through one shared row.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int block_rows = 4;

__global__ void mirror(const uchar4* in, uchar4* out, size_t rows) {
  __shared__ uchar4 row[1024];
  for (int j = 0; j < block_rows; ++j) {
    size_t r = size_t{blockIdx.x} * block_rows + j;
    if (r >= rows) return;
    for (int k = 0; k < 1024 / block_size; ++k) {
      int x = k * block_size + threadIdx.x;
      row[1023 - x] = in[r * 1024 + x];
    }
    __syncthreads();
    for (int k = 0; k < 1024 / block_size; ++k) {
      int x = k * block_size + threadIdx.x;
      out[r * 1024 + x] = row[x];
    }
    __syncthreads();
  }
}
void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  if (rows) mirror<<<(rows + block_rows - 1) / block_rows, block_size>>>(in, out, rows);
}
