// A block strides along one row of the image, straight from global memory. With `passes` at 5, each
// row of the filter is a launch of its own, which adds to the output.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int passes = 1;

__global__ void filter_row(const float* in, float* out, Filter filter, int rows, int columns,
                           int first) {
  const int r = blockIdx.x;
  for (int c = threadIdx.x; c < columns; c += block_size) {
    float sum = first == 0 ? 0.0f : out[r * columns + c];
    for (int i = first; i < first + 5 / passes; ++i) {
      const int y = r + i - 2;
      if (y < 0 || y >= rows) continue;
      for (int j = 0; j < 5; ++j) {
        const int x = c + j - 2;
        if (x >= 0 && x < columns) sum += filter.weights[i][j] * in[y * columns + x];
      }
    }
    out[r * columns + c] = sum;
  }
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  for (int first = 0; first < passes; ++first)
    filter_row<<<rows, block_size>>>(in, out, filter, rows, columns, first);
}
