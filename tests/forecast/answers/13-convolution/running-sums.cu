// A block passes down a strip, with `batch` rows at a time in shared memory. A thread adds each row
// to the five outputs of its column that need it, and stores the one that is finished.

#include "task.hpp"

constexpr int block_size = 128;
constexpr int strip = 60;
constexpr int batch = 8;

__global__ void filter_strip(const float* __restrict__ in, float* __restrict__ out, Filter filter,
                             int rows, int columns) {
  __shared__ float lines[batch][block_size + 4];
  const int t = threadIdx.x, c = blockIdx.x * block_size + t;
  const int top = blockIdx.y * strip, bottom = min(top + strip, rows);
  const auto pixel = [&](int y, int x) {
    return y >= 0 && y < rows && x >= 0 && x < columns ? in[y * columns + x] : 0.0f;
  };
  float sums[5] = {};
  for (int first = top - 2; first < bottom + 2; first += batch) {
#pragma unroll
    for (int b = 0; b < batch; ++b) lines[b][t + 2] = pixel(first + b, c);
    if (t < 4 * batch) {
      const int x = t % 4 < 2 ? t % 4 : block_size + t % 4;
      lines[t / 4][x] = pixel(first + t / 4, c - t + x - 2);
    }
    __syncthreads();
#pragma unroll
    for (int b = 0; b < batch; ++b) {
      for (int i = 4; i > 0; --i) sums[i] = sums[i - 1];
      sums[0] = 0.0f;
      for (int j = 0; j < 5; ++j)
        for (int i = 0; i < 5; ++i) sums[i] += filter.weights[i][j] * lines[b][t + j];
      const int r = first + b - 2;
      if (r >= top && r < bottom && c < columns) out[r * columns + c] = sums[4];
    }
    __syncthreads();
  }
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const dim3 grid((columns + block_size - 1) / block_size, (rows + strip - 1) / strip);
  filter_strip<<<grid, block_size>>>(in, out, filter, rows, columns);
}
