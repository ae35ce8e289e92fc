// Blocks are numbered along the output, and the loops step by blockDim.
#include "task.hpp"
constexpr int side = 32;
constexpr int block_rows = 4;
constexpr int pad = 1;
__global__ void turn(const float* __restrict__ in, float* __restrict__ out, int rows, int cols,
                     int down) {
  __shared__ float t[side][side + pad];
  int top = blockIdx.x % down * side, left = blockIdx.x / down * side;
  int h = rows - top < side ? rows - top : side, w = cols - left < side ? cols - left : side;
  for (int y = threadIdx.y; y < h; y += blockDim.y)
    for (int x = threadIdx.x; x < w; x += 32) t[y][x] = in[(top + y) * cols + left + x];
  __syncthreads();
  for (int y = threadIdx.y; y < w; y += blockDim.y)
    for (int x = threadIdx.x; x < h; x += 32) out[(left + y) * rows + top + x] = t[x][y];
}
void transpose(const float* in, float* out, size_t rows, size_t columns) {
  if (!rows || !columns) return;
  unsigned across = (columns + side - 1) / side, down = (rows + side - 1) / side;
  turn<<<across * down, dim3(32, block_rows)>>>(in, out, rows, columns, down);
}
