// A block goes over its row three times, and reduces by a tree in shared memory. With `keep`, the
// second pass stores the exponentials in `out`, and the third divides them there.

#include <cfloat>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int keep = 0;

__global__ void normalise_row(const float* in, float* out, int columns) {
  __shared__ float tops[block_size], sums[block_size];
  const int t = threadIdx.x;
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;

  float top = -FLT_MAX;
  for (int c = t; c < columns; c += block_size) top = fmaxf(top, in[c]);
  tops[t] = top;
  __syncthreads();
  for (int half = block_size / 2; half > 0; half /= 2) {
    if (t < half) tops[t] = fmaxf(tops[t], tops[t + half]);
    __syncthreads();
  }
  top = tops[0];

  float sum = 0.0f;
  for (int c = t; c < columns; c += block_size) {
    const float term = expf(in[c] - top);
    if (keep) out[c] = term;
    sum += term;
  }
  sums[t] = sum;
  __syncthreads();
  for (int half = block_size / 2; half > 0; half /= 2) {
    if (t < half) sums[t] += sums[t + half];
    __syncthreads();
  }
  sum = sums[0];

  for (int c = t; c < columns; c += block_size) out[c] = (keep ? out[c] : expf(in[c] - top)) / sum;
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  normalise_row<<<rows, block_size>>>(in, out, columns);
}
