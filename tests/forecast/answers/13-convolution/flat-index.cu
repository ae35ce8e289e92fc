// A capped grid strides over the pixels, and finds each one's row by division. The weights are in
// global memory. With `clip`, the loops' limits keep them inside the image, so they do not unroll.

#include <algorithm>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int most_blocks = 1048576;
constexpr int clip = 0;

__device__ float weights[25];

__global__ void filter_pixels(const float* in, float* out, size_t rows, size_t columns) {
  const int height = rows, width = columns;
  for (size_t p = blockIdx.x * blockDim.x + threadIdx.x; p < rows * columns;
       p += gridDim.x * blockDim.x) {
    const int row = p / columns, column = p % columns;
    const int first_i = clip ? max(-2, -row) : -2, last_i = clip ? min(2, height - 1 - row) : 2;
    const int first_j = clip ? max(-2, -column) : -2,
              last_j = clip ? min(2, width - 1 - column) : 2;
    float sum = 0.0f;
    for (int i = first_i; i <= last_i; ++i) {
      for (int j = first_j; j <= last_j; ++j) {
        const int r = row + i, c = column + j;
        if (!clip && (r < 0 || r >= height || c < 0 || c >= width)) continue;
        sum += weights[(i + 2) * 5 + j + 2] * in[r * columns + c];
      }
    }
    out[p] = sum;
  }
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  const size_t n = rows * columns;
  if (n == 0) return;
  cudaMemcpyToSymbolAsync(weights, filter.weights, sizeof filter.weights);
  const unsigned blocks = std::min<size_t>((n + block_size - 1) / block_size, most_blocks);
  filter_pixels<<<blocks, block_size>>>(in, out, rows, columns);
}
