// Each warp has its own part of the block's tile, which its lanes cover in squares of 4 x 4. The
// tile of `a` is transposed. Matrices of whole tiles get a kernel with vectors and no tests.

#include "task.hpp"

constexpr int tile_rows = 128;
constexpr int tile_columns = 128;
constexpr int depth = 16;
constexpr int warp_rows = 32;
constexpr int warp_columns = 64;

constexpr int warps_across = tile_columns / warp_columns;
constexpr int block_size = 32 * warps_across * (tile_rows / warp_rows);
constexpr int own_rows = warp_rows / 4, own_columns = warp_columns / 8;

template <bool whole>
__device__ float4 load_four(const float* matrix, int row, int column, int rows, int columns) {
  if (whole) return *reinterpret_cast<const float4*>(matrix + row * columns + column);
  float four[4];
  for (int j = 0; j < 4; ++j)
    four[j] = row < rows && column + j < columns ? matrix[row * columns + column + j] : 0.0f;
  return {four[0], four[1], four[2], four[3]};
}

template <bool whole>
__global__ void __launch_bounds__(block_size)
    multiply(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int m,
             int n, int k) {
  __shared__ __align__(16) float a_tile[depth][tile_rows];
  __shared__ __align__(16) float b_tile[depth][tile_columns];
  const int top = blockIdx.y * tile_rows, left = blockIdx.x * tile_columns;
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  const int y = warp / warps_across * warp_rows + lane / 8 * 4;
  const int x = warp % warps_across * warp_columns + lane % 8 * 4;
  float sums[own_rows][own_columns] = {};
  for (int start = 0; start < k; start += depth) {
#pragma unroll
    for (int pass = 0; pass < tile_rows * depth; pass += 4 * block_size) {
      const unsigned e = pass + 4 * threadIdx.x, i = e / depth, l = e % depth;
      const float4 four = load_four<whole>(a, top + i, start + l, m, k);
      a_tile[l][i] = four.x;
      a_tile[l + 1][i] = four.y;
      a_tile[l + 2][i] = four.z;
      a_tile[l + 3][i] = four.w;
    }
#pragma unroll
    for (int pass = 0; pass < tile_columns * depth; pass += 4 * block_size) {
      const unsigned e = pass + 4 * threadIdx.x, l = e / tile_columns, j = e % tile_columns;
      *reinterpret_cast<float4*>(&b_tile[l][j]) = load_four<whole>(b, start + l, left + j, k, n);
    }
    __syncthreads();
#pragma unroll
    for (int l = 0; l < depth; ++l) {
      float a_part[own_rows], b_part[own_columns];
      for (int i = 0; i < own_rows; ++i) a_part[i] = a_tile[l][y + i / 4 * 16 + i % 4];
      for (int j = 0; j < own_columns; ++j) b_part[j] = b_tile[l][x + j / 4 * 32 + j % 4];
#pragma unroll
      for (int i = 0; i < own_rows; ++i) {
        for (int j = 0; j < own_columns; ++j) sums[i][j] += a_part[i] * b_part[j];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < own_rows; ++i) {
#pragma unroll
    for (int j = 0; j < own_columns; j += 4) {
      const int row = top + y + i / 4 * 16 + i % 4, column = left + x + j * 8;
      if (whole) {
        *reinterpret_cast<float4*>(c + row * n + column) =
            make_float4(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]);
      } else {
        for (int s = 0; s < 4; ++s) {
          if (row < m && column + s < n) c[row * n + column + s] = sums[i][j + s];
        }
      }
    }
  }
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  const dim3 grid((n + tile_columns - 1) / tile_columns, (m + tile_rows - 1) / tile_rows);
  const bool whole = m % tile_rows == 0 && n % tile_columns == 0 && k % depth == 0;
  const auto kernel = whole ? multiply<true> : multiply<false>;
  kernel<<<grid, block_size>>>(a, b, c, m, n, k);
}
