// A capped grid loops over the rows, and each block strides along its row by blockDim.x.
#include <algorithm>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int most_blocks = 65535;

__global__ void mirror_strided(const uchar4* in, uchar4* out, size_t rows) {
  __shared__ uchar4 tile[1024];
  for (size_t row = blockIdx.x; row < rows; row += gridDim.x) {
    for (int x = threadIdx.x; x < 1024; x += blockDim.x) tile[1023 - x] = in[row * 1024 + x];
    __syncthreads();
    for (int x = threadIdx.x; x < 1024; x += blockDim.x) out[row * 1024 + x] = tile[x];
    __syncthreads();
  }
}

void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  if (rows == 0) return;
  mirror_strided<<<std::min<size_t>(rows, most_blocks), block_size>>>(in, out, rows);
}
