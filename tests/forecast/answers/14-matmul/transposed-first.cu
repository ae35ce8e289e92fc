// One kernel transposes `a`, so that the second loads both tiles alike, as vectors along their
// rows. A thread makes a patch of neighbouring elements.

#include "task.hpp"

constexpr int side = 128;
constexpr int depth = 16;
constexpr int patch_rows = 8;
constexpr int patch_columns = 8;

constexpr int across = side / patch_columns, block_size = across * (side / patch_rows);

__device__ __align__(16) float a_transposed[1 << 25];

__global__ void transpose(const float* a, int m, int k) {
  __shared__ float tile[32][33];
  const int top = blockIdx.y * 32, left = blockIdx.x * 32, x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += 8)
    if (top + y < m && left + x < k) tile[y][x] = a[(top + y) * k + left + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    if (left + y < k && top + x < m) a_transposed[(left + y) * m + top + x] = tile[x][y];
}

__device__ void global_to_shared(const float* matrix, int rows, int columns, int top, int left,
                                 float (&tile)[depth][side]) {
#pragma unroll
  for (int first = 0; first < depth * side; first += 4 * block_size) {
    const int e = first + 4 * threadIdx.x, y = top + e / side, x = left + e % side;
    float4 v = {};
    if (y < rows && x < columns) {
      const float* from = matrix + y * columns + x;
      if (columns % 4 == 0)
        v = *reinterpret_cast<const float4*>(from);
      else
        v = {from[0], x + 1 < columns ? from[1] : 0.0f, x + 2 < columns ? from[2] : 0.0f,
             x + 3 < columns ? from[3] : 0.0f};
    }
    *reinterpret_cast<float4*>(&tile[e / side][e % side]) = v;
  }
}

__global__ void __launch_bounds__(block_size)
    multiply(const float* b, float* c, int m, int n, int k) {
  __shared__ __align__(16) float a_tile[depth][side];
  __shared__ __align__(16) float b_tile[depth][side];
  const int top = blockIdx.y * side, left = blockIdx.x * side;
  const int y = threadIdx.x / across * patch_rows, x = threadIdx.x % across * patch_columns;
  float sums[patch_rows][patch_columns] = {};
  for (int first = 0; first < k; first += depth) {
    global_to_shared(a_transposed, k, m, first, top, a_tile);
    global_to_shared(b, k, n, first, left, b_tile);
    __syncthreads();
#pragma unroll
    for (int l = 0; l < depth; ++l)
      for (int i = 0; i < patch_rows; ++i)
        for (int j = 0; j < patch_columns; ++j) sums[i][j] += a_tile[l][y + i] * b_tile[l][x + j];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < patch_rows; ++i)
#pragma unroll
    for (int j = 0; j < patch_columns; ++j)
      if (top + y + i < m && left + x + j < n) c[(top + y + i) * n + left + x + j] = sums[i][j];
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  if (k > 0) transpose<<<dim3((k + 31) / 32, (m + 31) / 32), dim3(32, 8)>>>(a, m, k);
  const dim3 grid((n + side - 1) / side, (m + side - 1) / side);
  multiply<<<grid, block_size>>>(b, c, m, n, k);
}
