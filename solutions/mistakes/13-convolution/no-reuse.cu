// Each thread loads all 25 of its pixels from global memory. The cache has most of them, but it
// still serves 25 requests for each warp's results.
// expect: efficient technique

#include "task.hpp"

constexpr int side = 5, halo = side / 2;

__global__ void convolve_pixels(const float* in, float* out, Filter filter, int rows, int columns) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows || column >= columns) return;

  float sum = 0;
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) {
      const int r = row + i - halo, c = column + j - halo;
      if (r < 0 || r >= rows || c < 0 || c >= columns) continue;
      sum += filter.weights[i][j] * in[r * columns + c];  // <-- here
    }
  }
  out[row * columns + column] = sum;
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const dim3 grid((columns + 31) / 32, (rows + 7) / 8);
  convolve_pixels<<<grid, dim3(32, 8)>>>(in, out, filter, rows, columns);
}
