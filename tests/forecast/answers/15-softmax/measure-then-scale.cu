// One kernel finds each row's maximum and sum, with a warp for each. A second has a thread for each
// float. They take `batch` rows at a time.

#include <algorithm>
#include <cfloat>

#include "task.hpp"

constexpr int warps = 4;
constexpr int block_size = 256;
constexpr int batch = 32768;

__device__ float maxima[batch], sums[batch];

__global__ void measure(const float* in, int rows, int columns) {
  const int row = blockIdx.x * warps + threadIdx.y, lane = threadIdx.x;
  if (row >= rows) return;
  in += row * columns;
  float most = -FLT_MAX;
  for (int c = lane; c < columns; c += 32) most = fmaxf(most, in[c]);
  for (int mask = 16; mask > 0; mask /= 2) most = fmaxf(most, __shfl_xor_sync(~0u, most, mask));
  double sum = 0.0;
  for (int c = lane; c < columns; c += 32) sum += __expf(in[c] - most);
  for (int mask = 16; mask > 0; mask /= 2) sum += __shfl_xor_sync(~0u, sum, mask);
  if (lane == 0) {
    maxima[row] = most;
    sums[row] = sum;
  }
}

__global__ void scale(const float* in, float* out, int columns) {
  const int row = blockIdx.y, c = blockIdx.x * block_size + threadIdx.x;
  if (c < columns) out[row * columns + c] = __expf(in[row * columns + c] - maxima[row]) / sums[row];
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (columns == 0) return;
  for (size_t top = 0; top < rows; top += batch) {
    const int count = std::min<size_t>(batch, rows - top);
    measure<<<(count + warps - 1) / warps, dim3(32, warps)>>>(in + top * columns, count, columns);
    const dim3 grid((columns + block_size - 1) / block_size, count);
    scale<<<grid, block_size>>>(in + top * columns, out + top * columns, columns);
  }
}
