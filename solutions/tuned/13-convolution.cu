// A wide tile in shared memory, from which each thread computes 4 x 4 results in registers.
#include "task.hpp"

constexpr int side = 5;
constexpr int halo = side / 2;
constexpr int rows_each = 4;
constexpr int block_x = 64;
constexpr int block_y = 4;
constexpr int block_size = block_x * block_y;
constexpr int tile_rows = rows_each * block_y;

// With a whole float4 of halo on each side, every load stays aligned.
constexpr int fours_across = block_x + 2;
constexpr int fours_in_all = fours_across * (tile_rows + 2 * halo);
constexpr int fours_each = (fours_in_all + block_size - 1) / block_size;

// Zeros outside the image. Before its first row or column, the unsigned index is huge.
template <bool vectors>
__device__ float4 load_four(const float* in, unsigned row, unsigned column, unsigned rows,
                            unsigned columns) {
  if (row >= rows || column >= columns) return {};
  const float* const from = in + row * columns + column;
  if (vectors) return *reinterpret_cast<const float4*>(from);
  const auto one = [&](unsigned at) { return column + at < columns ? from[at] : 0; };
  return {one(0), one(1), one(2), one(3)};
}

template <bool vectors>
__device__ void store_four(float* to, const float (&four)[4], unsigned room) {
  if (vectors) {
    *reinterpret_cast<float4*>(to) = {four[0], four[1], four[2], four[3]};
  } else {
#pragma unroll
    for (unsigned at = 0; at < 4; ++at) {
      if (at < room) to[at] = four[at];
    }
  }
}

//! [convolve_tiles]
template <bool vectors>
__global__ void __launch_bounds__(block_size)
    convolve_tiles(const float* __restrict__ in, float* __restrict__ out, Filter filter,
                   unsigned rows, unsigned columns) {
  __shared__ float4 tile[fours_in_all];
  const unsigned top = blockIdx.y * tile_rows, left = blockIdx.x * 4 * block_x;
  const unsigned thread = threadIdx.y * block_x + threadIdx.x;

  float4 loaded[fours_each];
#pragma unroll
  for (unsigned i = 0, at = thread; i < fours_each; ++i, at += block_size) {
    if (at >= fours_in_all) break;
    loaded[i] = load_four<vectors>(in, top - halo + at / fours_across,
                                   left - 4 + at % fours_across * 4, rows, columns);
  }
#pragma unroll
  for (unsigned i = 0, at = thread; i < fours_each; ++i, at += block_size) {
    if (at < fours_in_all) tile[at] = loaded[i];
  }
  __syncthreads();

  // The loops unroll, so each weight is an operand in constant memory, and each sum a register.
  const unsigned column = left + 4 * threadIdx.x;
  float sums[rows_each][4] = {};
#pragma unroll
  for (int line = 0; line < rows_each + 2 * halo; ++line) {
    const float4* const from = &tile[(threadIdx.y * rows_each + line) * fours_across + threadIdx.x];
    const float4 before = from[0], own = from[1], after = from[2];
    const float span[8] = {before.z, before.w, own.x, own.y, own.z, own.w, after.x, after.y};
#pragma unroll
    for (int i = 0; i < side; ++i) {
      if (line - i < 0 || line - i >= rows_each) continue;
#pragma unroll
      for (int j = 0; j < side; ++j) {
#pragma unroll
        for (int x = 0; x < 4; ++x) sums[line - i][x] += filter.weights[i][j] * span[x + j];
      }
    }
    // A row of results leaves as soon as its last line is in, and frees its registers.
    const int done = line - 2 * halo;
    const unsigned row = top + threadIdx.y * rows_each + done;
    if (done >= 0 && row < rows && column < columns)
      store_four<vectors>(out + row * columns + column, sums[done], columns - column);
  }
}
//! [convolve_tiles]

unsigned tiles_for(size_t count, int each) {
  return (count + each - 1) / each;
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const dim3 grid(tiles_for(columns, 4 * block_x), tiles_for(rows, tile_rows));
  const auto kernel = columns % 4 == 0 ? convolve_tiles<true> : convolve_tiles<false>;
  kernel<<<grid, dim3(block_x, block_y)>>>(in, out, filter, rows, columns);
}
