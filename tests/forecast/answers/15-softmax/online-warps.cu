// A warp finds its row's maximum and sum in one pass, by rescaling the sum as the maximum grows.

#include <cfloat>

#include "task.hpp"

constexpr int warps = 4;
constexpr int unroll = 4;

__global__ void normalise_rows(const float* __restrict__ in, float* __restrict__ out, int rows,
                               int columns) {
  const int row = blockIdx.x * warps + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  in += row * columns;
  out += row * columns;
  float top = -FLT_MAX, sum = 0.0f;
#pragma unroll unroll
  for (int c = lane; c < columns; c += 32) {
    const float higher = fmaxf(top, in[c]);
    sum = sum * __expf(top - higher) + __expf(in[c] - higher);
    top = higher;
  }
  for (int distance = 16; distance > 0; distance /= 2) {
    const float other_top = __shfl_xor_sync(0xffffffff, top, distance);
    const float other_sum = __shfl_xor_sync(0xffffffff, sum, distance);
    const float higher = fmaxf(top, other_top);
    sum = sum * __expf(top - higher) + other_sum * __expf(other_top - higher);
    top = higher;
  }
  const float scale = 1.0f / sum;
#pragma unroll unroll
  for (int c = lane; c < columns; c += 32) out[c] = __expf(in[c] - top) * scale;
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  normalise_rows<<<(rows + warps - 1) / warps, warps * 32>>>(in, out, rows, columns);
}
