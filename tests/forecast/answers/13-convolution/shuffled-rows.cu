// A warp loads a strip 32 pixels wide into registers, and makes the middle 28 of each row. A lane
// gets its neighbours' pixels by shuffles.

#include "task.hpp"

constexpr int warps = 4;
constexpr int strip = 8;

constexpr int inner = 28;

__global__ void filter_strips(const float* __restrict__ in, float* __restrict__ out, Filter filter,
                              int rows, int columns) {
  const int lane = threadIdx.x, top = blockIdx.y * strip;
  const int column = (blockIdx.x * warps + threadIdx.y) * inner + lane - 2;
  const bool inside = column >= 0 && column < columns;
  float own[strip + 4];
#pragma unroll
  for (int k = 0; k < strip + 4; ++k) {
    const int r = top + k - 2;
    own[k] = inside && r >= 0 && r < rows ? in[r * columns + column] : 0.0f;
  }

  float sums[strip] = {};
#pragma unroll
  for (int k = 0; k < strip + 4; ++k) {
#pragma unroll
    for (int j = 0; j < 5; ++j) {
      const float pixel = j == 2 ? own[k] : __shfl_sync(0xffffffff, own[k], (lane + j - 2) & 31);
      for (int i = 0; i < 5; ++i) {
        if (k - i >= 0 && k - i < strip) sums[k - i] += filter.weights[i][j] * pixel;
      }
    }
  }
  if (!inside || lane < 2 || lane >= 2 + inner) return;
#pragma unroll
  for (int k = 0; k < strip; ++k) {
    if (top + k < rows) out[(top + k) * columns + column] = sums[k];
  }
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const dim3 grid((columns + warps * inner - 1) / (warps * inner), (rows + strip - 1) / strip);
  filter_strips<<<grid, dim3(32, warps)>>>(in, out, filter, rows, columns);
}
