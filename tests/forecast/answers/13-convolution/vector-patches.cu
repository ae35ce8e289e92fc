// A thread makes a patch 4 pixels wide in registers, straight from global memory. It moves vectors
// if the image's width allows it.

#include "task.hpp"

constexpr int block_x = 32;
constexpr int block_y = 4;
constexpr int patch_rows = 4;

template <bool vectors>
__device__ void load_eight(const float* row, int left, int columns, float (&pixels)[8]) {
  if (vectors) {
    const float2 zero = {0.0f, 0.0f};
    const float2 before = left > 0 ? *reinterpret_cast<const float2*>(row + left - 2) : zero;
    const float4 own = *reinterpret_cast<const float4*>(row + left);
    const float2 after =
        left + 4 < columns ? *reinterpret_cast<const float2*>(row + left + 4) : zero;
    const float all[8] = {before.x, before.y, own.x, own.y, own.z, own.w, after.x, after.y};
    for (int k = 0; k < 8; ++k) pixels[k] = all[k];
  } else {
    for (int k = 0; k < 8; ++k) {
      const int c = left + k - 2;
      pixels[k] = c >= 0 && c < columns ? row[c] : 0.0f;
    }
  }
}

template <bool vectors>
__global__ void filter_patches(const float* __restrict__ in, float* __restrict__ out, Filter filter,
                               int rows, int columns) {
  const int left = 4 * (blockIdx.x * block_x + threadIdx.x);
  const int top = patch_rows * (blockIdx.y * block_y + threadIdx.y);
  if (left >= columns || top >= rows) return;

  float sums[patch_rows][4] = {};
#pragma unroll
  for (int k = 0; k < patch_rows + 4; ++k) {
    const int r = top + k - 2;
    float pixels[8] = {};
    if (r >= 0 && r < rows) load_eight<vectors>(in + r * columns, left, columns, pixels);
#pragma unroll
    for (int i = 0; i < 5; ++i) {
      if (k - i < 0 || k - i >= patch_rows) continue;
      for (int x = 0; x < 4; ++x) {
        for (int j = 0; j < 5; ++j) sums[k - i][x] += filter.weights[i][j] * pixels[x + j];
      }
    }
  }
#pragma unroll
  for (int y = 0; y < patch_rows; ++y) {
    if (top + y >= rows) break;
    float* to = out + (top + y) * columns + left;
    if (vectors) {
      *reinterpret_cast<float4*>(to) = make_float4(sums[y][0], sums[y][1], sums[y][2], sums[y][3]);
    } else {
      for (int x = 0; x < 4; ++x) {
        if (left + x < columns) to[x] = sums[y][x];
      }
    }
  }
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  constexpr int width = 4 * block_x, height = patch_rows * block_y;
  const dim3 grid((columns + width - 1) / width, (rows + height - 1) / height);
  const auto kernel = columns % 4 == 0 ? filter_patches<true> : filter_patches<false>;
  kernel<<<grid, dim3(block_x, block_y)>>>(in, out, filter, rows, columns);
}
