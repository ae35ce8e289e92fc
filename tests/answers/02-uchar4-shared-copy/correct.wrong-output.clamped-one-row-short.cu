// Wrong from 65,536 rows: the grid is clamped to the limit of y, and no block takes a second row.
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

__global__ void mirror(const uchar4* in, uchar4* out) {
  mirror_row(in, out, blockIdx.y);
}

void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  if (rows == 0) return;
  const dim3 grid(1, std::min<size_t>(rows, 65535));  // <-- here
  mirror<<<grid, 256>>>(in, out);
}
