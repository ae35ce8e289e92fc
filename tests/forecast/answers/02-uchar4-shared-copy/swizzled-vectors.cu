// A block stages a few rows as uint4s, and reverses each vector's pixels in registers.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int block_rows = 1;

constexpr int items = 256 * block_rows / block_size;
__global__ void mirror(const uint4* in, uint4* out, size_t n) {
  __shared__ uint4 tile[256 * block_rows];
  size_t base = size_t{blockIdx.x} * 256 * block_rows;
#pragma unroll
  for (int k = 0; k < items; ++k) {
    int j = k * block_size + threadIdx.x;
    if (base + j < n) tile[j] = in[base + j];
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < items; ++k) {
    int j = k * block_size + threadIdx.x;
    if (base + j < n) {
      uint4 v = tile[j ^ 255];
      out[base + j] = make_uint4(v.w, v.z, v.y, v.x);
    }
  }
}
void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  if (rows)
    mirror<<<(rows + block_rows - 1) / block_rows, block_size>>>((const uint4*)in, (uint4*)out,
                                                                 rows * 256);
}
