// Each thread turns a square of 4 x 4 in registers, with float4 loads and stores. The block's shape
// decides how much of each sector a warp uses. Other sizes go an element at a time.

#include "task.hpp"

constexpr int block_x = 8;
constexpr int block_y = 16;

__global__ void turn_squares(const float* __restrict__ in, float* __restrict__ out, size_t rows,
                             size_t columns, unsigned across) {
  const size_t left = 4 * (size_t{blockIdx.x % across} * block_x + threadIdx.x);
  const size_t top = 4 * (size_t{blockIdx.x / across} * block_y + threadIdx.y);
  if (top >= rows || left >= columns) return;

  if (rows % 4 != 0 || columns % 4 != 0) {
    for (size_t r = top; r < top + 4 && r < rows; ++r) {
      for (size_t c = left; c < left + 4 && c < columns; ++c)
        out[c * rows + r] = in[r * columns + c];
    }
    return;
  }
  const float4* from = reinterpret_cast<const float4*>(in + top * columns + left);
  float4* to = reinterpret_cast<float4*>(out + left * rows + top);
  const size_t in_row = columns / 4, out_row = rows / 4;
  const float4 a = from[0], b = from[in_row], c = from[2 * in_row], d = from[3 * in_row];
  to[0] = {a.x, b.x, c.x, d.x};
  to[out_row] = {a.y, b.y, c.y, d.y};
  to[2 * out_row] = {a.z, b.z, c.z, d.z};
  to[3 * out_row] = {a.w, b.w, c.w, d.w};
}

void transpose(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const unsigned across = (columns + 4 * block_x - 1) / (4 * block_x);
  const unsigned down = (rows + 4 * block_y - 1) / (4 * block_y);
  turn_squares<<<across * down, dim3(block_x, block_y)>>>(in, out, rows, columns, across);
}
