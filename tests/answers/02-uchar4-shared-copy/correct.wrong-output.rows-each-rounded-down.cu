// Wrong above 2,048 rows: each block takes rows / blocks of them, and the remainder is dropped.
#include <algorithm>

#include "task.hpp"

__device__ void mirror_row(const uchar4* in, uchar4* out, size_t r) {
  __shared__ uchar4 row[1024];
  for (int k = 0; k < 4; ++k) row[k * 256 + threadIdx.x] = in[r * 1024 + k * 256 + threadIdx.x];
  __syncthreads();
  for (int k = 0; k < 4; ++k)
    out[r * 1024 + k * 256 + threadIdx.x] = row[1023 - k * 256 - threadIdx.x];
  __syncthreads();
}

__global__ void mirror(const uchar4* in, uchar4* out, size_t rows) {
  const size_t each = rows / gridDim.x;  // <-- here
  for (size_t r = 0; r < each; ++r) mirror_row(in, out, blockIdx.x * each + r);
}

void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  if (rows > 0) mirror<<<std::min<size_t>(rows, 2048), 256>>>(in, out, rows);
}
