// Right: blocks draw rows from a counter, which the very last draw wraps to 0 for the next call.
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

__device__ unsigned next_row;

__global__ void mirror(const uchar4* in, uchar4* out, unsigned rows) {
  __shared__ unsigned drawn;
  while (true) {
    // There is a draw for each row, and one more for each block.
    if (threadIdx.x == 0) drawn = atomicInc(&next_row, rows + gridDim.x - 1);
    __syncthreads();
    const unsigned r = drawn;
    if (r >= rows) return;
    mirror_row(in, out, r);
  }
}

void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  if (rows > 0) mirror<<<std::min<size_t>((rows + 1) / 2, 1500), 256>>>(in, out, rows);
}
