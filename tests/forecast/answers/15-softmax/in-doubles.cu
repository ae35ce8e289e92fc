// A double holds exp(400), so no maximum is needed. A block's warps add their sums atomically in
// shared memory.

#include "task.hpp"

constexpr int block_size = 256;

__global__ void softmax_row(const float* in, float* out, size_t columns) {
  __shared__ double total;
  const size_t start = blockIdx.x * columns;
  if (threadIdx.x == 0) total = 0.0;
  __syncthreads();
  double sum = 0.0;
  for (size_t c = threadIdx.x; c < columns; c += block_size) sum += exp(double{in[start + c]});
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(~0u, sum, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(&total, sum);
  __syncthreads();
  const double scale = 1.0 / total;
  for (size_t c = threadIdx.x; c < columns; c += block_size)
    out[start + c] = exp(double{in[start + c]}) * scale;
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  softmax_row<<<rows, block_size>>>(in, out, columns);
}
