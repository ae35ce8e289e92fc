// Each step is a kernel: the maximum, the exponentials, their sum, the division. A row is reduced
// by `lanes` lanes. The rows go in batches, to fit the array that has a result for each.

#include <algorithm>
#include <cfloat>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int lanes = 32;

constexpr size_t batch = 1 << 20;

__device__ float of_row[batch];

template <bool maximum>
__global__ void reduce_rows(const float* matrix, int rows, int columns) {
  const int row = (blockIdx.x * block_size + threadIdx.x) / lanes, lane = threadIdx.x % lanes;
  const auto combine = [](float a, float b) { return maximum ? fmaxf(a, b) : a + b; };
  float value = maximum ? -FLT_MAX : 0.0f;
  if (row < rows) {
    for (int c = lane; c < columns; c += lanes) value = combine(value, matrix[row * columns + c]);
  }
  for (int distance = lanes / 2; distance > 0; distance /= 2)
    value = combine(value, __shfl_down_sync(0xffffffff, value, distance, lanes));
  if (row < rows && lane == 0) of_row[row] = value;
}

__global__ void exponentiate(const float* in, float* out, int n, int columns) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i < n) out[i] = expf(in[i] - of_row[i / columns]);
}

__global__ void divide(float* out, int n, int columns) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i < n) out[i] /= of_row[i / columns];
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (columns == 0) return;
  for (size_t first = 0; first < rows; first += batch) {
    const size_t count = std::min(batch, rows - first), n = count * columns;
    const unsigned for_rows = (count * lanes + block_size - 1) / block_size;
    const unsigned for_elements = (n + block_size - 1) / block_size;
    reduce_rows<true><<<for_rows, block_size>>>(in, count, columns);
    exponentiate<<<for_elements, block_size>>>(in, out, n, columns);
    reduce_rows<false><<<for_rows, block_size>>>(out, count, columns);
    divide<<<for_elements, block_size>>>(out, n, columns);
    in += n;
    out += n;
  }
}
