// A thread goes over its row three times. The sum is a double, since a float would stop growing in
// a row of millions.

#include "task.hpp"

constexpr int block_size = 256;

__global__ void normalise_rows(const float* in, float* out, size_t rows, size_t columns) {
  const size_t row = blockIdx.x * block_size + threadIdx.x;
  if (row >= rows) return;
  in += row * columns;
  out += row * columns;
  float top = in[0];
  for (size_t c = 1; c < columns; ++c) top = fmaxf(top, in[c]);
  double sum = 0.0;
  for (size_t c = 0; c < columns; ++c) sum += expf(in[c] - top);
  const float scale = 1.0 / sum;
  for (size_t c = 0; c < columns; ++c) out[c] = expf(in[c] - top) * scale;
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  normalise_rows<<<(rows + block_size - 1) / block_size, block_size>>>(in, out, rows, columns);
}
