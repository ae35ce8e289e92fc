// A window in registers: a thread walks down a strip four pixels wide, and loads each row once.
#include "task.hpp"

constexpr int side = 5;
constexpr int halo = side / 2;
constexpr int rows_each = 8;
constexpr int block_x = 32;
constexpr int block_y = 4;
constexpr int least_blocks = 1;

// A thread's four pixels of one row, with two more on each side. Its neighbours load those too, so
// they come from L1.
template <bool vectors>
__device__ void load_span(const float* row, int column, int columns, float (&span)[8]) {
  if (vectors) {
    const float4 own = *reinterpret_cast<const float4*>(row + column);
    float2 left{}, right{};
    if (column > 0) left = *reinterpret_cast<const float2*>(row + column - 2);
    if (column + 4 < columns) right = *reinterpret_cast<const float2*>(row + column + 4);
    span[0] = left.x, span[1] = left.y, span[6] = right.x, span[7] = right.y;
    span[2] = own.x, span[3] = own.y, span[4] = own.z, span[5] = own.w;
  } else {
#pragma unroll
    for (int at = 0; at < 8; ++at) {
      const int own = column - halo + at;
      if (own >= 0 && own < columns) span[at] = row[own];
    }
  }
}

//! [convolve_strips]
template <bool vectors>
__global__ void __launch_bounds__(block_x* block_y, least_blocks)
    convolve_strips(const float* __restrict__ in, float* __restrict__ out, Filter filter, int rows,
                    int columns) {
  const int column = 4 * (blockIdx.x * block_x + threadIdx.x);
  const int top = (blockIdx.y * block_y + threadIdx.y) * rows_each;
  if (column >= columns) return;

  // The loops unroll, so each weight is an operand in constant memory, and each sum a register.
  float sums[rows_each][4] = {};
#pragma unroll
  for (int step = 0; step < rows_each + 2 * halo; ++step) {
    const int row = top - halo + step;
    float span[8] = {};
    if (row >= 0 && row < rows) load_span<vectors>(in + row * columns, column, columns, span);
#pragma unroll
    for (int i = 0; i < side; ++i) {
      if (step - i < 0 || step - i >= rows_each) continue;
#pragma unroll
      for (int j = 0; j < side; ++j) {
#pragma unroll
        for (int x = 0; x < 4; ++x) sums[step - i][x] += filter.weights[i][j] * span[x + j];
      }
    }
  }

#pragma unroll
  for (int y = 0; y < rows_each; ++y) {
    if (top + y >= rows) break;
    float* const place = out + (top + y) * columns + column;
    if (vectors) {
      *reinterpret_cast<float4*>(place) = {sums[y][0], sums[y][1], sums[y][2], sums[y][3]};
    } else {
#pragma unroll
      for (int x = 0; x < 4; ++x) {
        if (column + x < columns) place[x] = sums[y][x];
      }
    }
  }
}
//! [convolve_strips]

unsigned blocks_for(size_t count, int each) {
  return (count + each - 1) / each;
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const dim3 grid(blocks_for(columns, 4 * block_x), blocks_for(rows, rows_each * block_y));
  const auto kernel = columns % 4 == 0 ? convolve_strips<true> : convolve_strips<false>;
  kernel<<<grid, dim3(block_x, block_y)>>>(in, out, filter, rows, columns);
}
