// A thread's rows and columns lie a whole block apart, so neighbouring lanes have neighbouring
// results. The tiles are 128 by 64 and numbered along x, and a memset deals with k = 0.

#include "task.hpp"

constexpr int threads_across = 16, threads_down = 16, threads = threads_across * threads_down;
constexpr int rows_each = 8, columns_each = 4;
constexpr int tile_rows = threads_down * rows_each, tile_columns = threads_across * columns_each;
constexpr int depth = 16;

template <int rows, int columns>
__device__ void global_to_shared(const float* __restrict__ from, int stride, int rows_left,
                                 int columns_left, float (&to)[rows][columns]) {
#pragma unroll
  for (int pass = 0; pass < rows * columns / threads; ++pass) {
    const int row = pass * (threads / columns) + threadIdx.x / columns,
              column = threadIdx.x % columns;
    to[row][column] = row < rows_left && column < columns_left ? from[row * stride + column] : 0;
  }
}

__global__ void __launch_bounds__(threads)
    product(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int m,
            int n, int k, int tiles_across) {
  __shared__ float a_part[tile_rows][depth], b_part[depth][tile_columns];
  const int top = blockIdx.x / tiles_across * tile_rows;
  const int left = blockIdx.x % tiles_across * tile_columns;
  const int x = threadIdx.x % threads_across, y = threadIdx.x / threads_across;

  float sums[rows_each][columns_each] = {};
  for (int done = 0; done < k; done += depth) {
    __syncthreads();
    global_to_shared(a + top * k + done, k, m - top, k - done, a_part);
    global_to_shared(b + done * n + left, n, k - done, n - left, b_part);
    __syncthreads();
#pragma unroll
    for (int l = 0; l < depth; ++l) {
#pragma unroll
      for (int i = 0; i < rows_each; ++i) {
        const float own = a_part[y + i * threads_down][l];
#pragma unroll
        for (int j = 0; j < columns_each; ++j)
          sums[i][j] = fmaf(own, b_part[l][x + j * threads_across], sums[i][j]);
      }
    }
  }

#pragma unroll
  for (int i = 0; i < rows_each; ++i) {
#pragma unroll
    for (int j = 0; j < columns_each; ++j) {
      const int row = top + y + i * threads_down, column = left + x + j * threads_across;
      if (row < m && column < n) c[row * n + column] = sums[i][j];
    }
  }
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  if (k == 0) {
    cudaMemsetAsync(c, 0, m * n * sizeof(float));
    return;
  }
  const int across = (n + tile_columns - 1) / tile_columns, down = (m + tile_rows - 1) / tile_rows;
  product<<<across * down, threads>>>(a, b, c, m, n, k, across);
}
