// With no barrier, a thread may read a pixel before another warp has stored it.
// expect: safe race

#include "task.hpp"

constexpr int row_pixels = 1024;
constexpr int block_threads = 256;
constexpr int pixels_per_thread = row_pixels / block_threads;

// One block mirrors one row.
__global__ void mirror_row(const uchar4* in, uchar4* out) {
  __shared__ uchar4 row[row_pixels];
  const size_t start = size_t{blockIdx.x} * row_pixels;

  for (int k = 0; k < pixels_per_thread; ++k) {
    const int x = k * block_threads + threadIdx.x;
    row[x] = in[start + x];  // <-- here
  }

  for (int k = 0; k < pixels_per_thread; ++k) {
    const int x = k * block_threads + threadIdx.x;
    out[start + x] = row[row_pixels - 1 - x];  // <-- here
  }
}

void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  if (rows == 0) return;
  mirror_row<<<rows, block_threads>>>(in, out);
}
