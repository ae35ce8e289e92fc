// A thread walks down a column with its 5 x 5 window in registers, so a step loads five pixels.

#include "task.hpp"

constexpr int block_size = 128;
constexpr int strip = 32;
constexpr int unroll = 5;

__global__ void filter_strips(const float* __restrict__ in, float* __restrict__ out, Filter filter,
                              int rows, int columns) {
  const int column = blockIdx.x * block_size + threadIdx.x, top = blockIdx.y * strip;
  if (column >= columns) return;
  float window[5][5] = {};
  const int end = min(top + strip, rows) + 2;
#pragma unroll unroll
  for (int r = top - 2; r < end; ++r) {
    float sum = 0.0f;
    for (int j = 0; j < 5; ++j) {
      const int c = column + j - 2;
      for (int i = 0; i < 4; ++i) window[i][j] = window[i + 1][j];
      window[4][j] = r >= 0 && r < rows && c >= 0 && c < columns ? in[r * columns + c] : 0.0f;
      for (int i = 0; i < 5; ++i) sum += filter.weights[i][j] * window[i][j];
    }
    if (r - 2 >= top) out[(r - 2) * columns + column] = sum;
  }
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const dim3 grid((columns + block_size - 1) / block_size, (rows + strip - 1) / strip);
  filter_strips<<<grid, block_size>>>(in, out, filter, rows, columns);
}
