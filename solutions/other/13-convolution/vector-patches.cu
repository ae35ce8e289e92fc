// A thread computes 4 x 4 results, from three float4 of each of eight rows. Rows that do not start
// at a multiple of 16 bytes are read and written a float at a time.

#include "task.hpp"

constexpr int patch = 4;
constexpr int block_x = 32, block_y = 4;

// Four pixels from a column that is a multiple of 4, with zeros outside the image.
template <bool aligned>
__device__ float4 four_pixels(const float* in, int row, int column, int rows, int columns) {
  if (row < 0 || row >= rows || column < 0 || column >= columns) return {};
  const float* from = in + row * columns + column;
  if (aligned) return *reinterpret_cast<const float4*>(from);
  const auto pixel = [&](int k) { return column + k < columns ? from[k] : 0.0f; };
  return {pixel(0), pixel(1), pixel(2), pixel(3)};
}

template <bool aligned>
__global__ void convolve_patches(const float* __restrict__ in, float* __restrict__ out,
                                 Filter filter, int rows, int columns) {
  const int left = patch * (blockIdx.x * block_x + threadIdx.x);
  const int top = patch * (blockIdx.y * block_y + threadIdx.y);
  if (left >= columns) return;

  float window[patch + 4][patch + 4];
#pragma unroll
  for (int y = 0; y < patch + 4; ++y) {
    const float4 a = four_pixels<aligned>(in, top + y - 2, left - 4, rows, columns);
    const float4 b = four_pixels<aligned>(in, top + y - 2, left, rows, columns);
    const float4 c = four_pixels<aligned>(in, top + y - 2, left + 4, rows, columns);
    const float span[] = {a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y};
    for (int x = 0; x < patch + 4; ++x) window[y][x] = span[x];
  }

#pragma unroll
  for (int y = 0; y < patch; ++y) {
    float sums[patch] = {};
#pragma unroll
    for (int tap = 0; tap < 25; ++tap) {
      const int i = tap / 5, j = tap % 5;
      for (int x = 0; x < patch; ++x) sums[x] += filter.weights[i][j] * window[y + i][x + j];
    }
    if (top + y >= rows) return;
    float* to = out + (top + y) * columns + left;
    if (aligned) {
      *reinterpret_cast<float4*>(to) = {sums[0], sums[1], sums[2], sums[3]};
    } else {
      for (int x = 0; x < patch; ++x) {
        if (left + x < columns) to[x] = sums[x];
      }
    }
  }
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const dim3 block(block_x, block_y);
  const dim3 grid((columns - 1) / (patch * block_x) + 1, (rows - 1) / (patch * block_y) + 1);
  if (columns % 4 == 0) {
    convolve_patches<true><<<grid, block>>>(in, out, filter, rows, columns);
  } else {
    convolve_patches<false><<<grid, block>>>(in, out, filter, rows, columns);
  }
}
