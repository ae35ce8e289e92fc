// Each warp has a row of shared memory to itself, fills it backwards a batch at a time, and writes
// it out after a __syncwarp. It may go on to further rows.
#include "task.hpp"

constexpr int warps = 4;
constexpr int batch = 8;
constexpr int rows_per_warp = 1;

__global__ void mirror(const uchar4* in, uchar4* out, size_t rows) {
  __shared__ uchar4 staged[warps][1024];
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  const size_t first = (size_t{blockIdx.x} * warps + warp) * rows_per_warp;
  for (size_t r = first; r < first + rows_per_warp && r < rows; ++r) {
#pragma unroll 1
    for (int x = lane; x < 1024; x += 32 * batch) {
      uchar4 pixel[batch];
      for (int k = 0; k < batch; ++k) pixel[k] = in[r * 1024 + x + 32 * k];
      for (int k = 0; k < batch; ++k) staged[warp][1023 - x - 32 * k] = pixel[k];
    }
    __syncwarp();
    for (int x = lane; x < 1024; x += 32) out[r * 1024 + x] = staged[warp][x];
    __syncwarp();
  }
}

void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  if (rows == 0) return;
  const unsigned blocks = (rows + warps * rows_per_warp - 1) / (warps * rows_per_warp);
  mirror<<<blocks, 32 * warps>>>(in, out, rows);
}
