// A block takes a row, and its first thread alone combines what the threads found. With `runs`,
// each thread has a run of neighbouring floats.

#include <cfloat>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int runs = 0;

__global__ void softmax_row(const float* in, float* out, int columns) {
  __shared__ float parts[block_size], row_max, row_sum;
  in += blockIdx.x * columns;
  out += blockIdx.x * columns;
  const int t = threadIdx.x, run = (columns + block_size - 1) / block_size;
  const int first = runs ? t * run : t, step = runs ? 1 : block_size;
  const int last = runs ? min(first + run, columns) : columns;

  float most = -FLT_MAX;
  for (int c = first; c < last; c += step) most = fmaxf(most, in[c]);
  parts[t] = most;
  __syncthreads();
  if (t == 0) {
    for (int i = 1; i < block_size; ++i) most = fmaxf(most, parts[i]);
    row_max = most;
  }
  __syncthreads();

  double sum = 0.0;
  for (int c = first; c < last; c += step) sum += expf(in[c] - row_max);
  parts[t] = sum;
  __syncthreads();
  if (t == 0) {
    float total = 0.0f;
    for (int i = 0; i < block_size; ++i) total += parts[i];
    row_sum = total;
  }
  __syncthreads();

  for (int c = first; c < last; c += step) out[c] = expf(in[c] - row_max) / row_sum;
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  softmax_row<<<rows, block_size>>>(in, out, columns);
}
