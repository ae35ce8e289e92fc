// No shared memory: each thread moves `items` elements straight from `in` to `out`. The lanes run
// along a row of `in`, or with `gather` along a row of `out`.

#include "task.hpp"

constexpr int block_x = 32;
constexpr int block_y = 8;
constexpr int items = 1;
constexpr int gather = 0;

__global__ void move_elements(const float* __restrict__ in, float* __restrict__ out, size_t width,
                              size_t height, unsigned across) {
  const size_t x = size_t{blockIdx.x % across} * block_x + threadIdx.x;
  const size_t top = size_t{blockIdx.x / across} * block_y * items + threadIdx.y;
#pragma unroll
  for (int k = 0; k < items; ++k) {
    const size_t y = top + k * block_y;
    if (x >= width || y >= height) continue;
    const size_t along = y * width + x, turned = x * height + y;
    out[gather ? along : turned] = in[gather ? turned : along];
  }
}

void transpose(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const size_t width = gather ? rows : columns, height = gather ? columns : rows;
  const unsigned across = (width + block_x - 1) / block_x;
  const unsigned down = (height + block_y * items - 1) / (block_y * items);
  move_elements<<<across * down, dim3(block_x, block_y)>>>(in, out, width, height, across);
}
