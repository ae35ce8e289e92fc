// Only `a` goes through shared memory. A thread reads its column of `b` from global memory, and
// uses each float for all the block's `band` rows.

#include "task.hpp"

constexpr int block_size = 128;
constexpr int band = 16;
constexpr int depth = 32;

__global__ void multiply_band(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float rows[band][depth];
  const int top = blockIdx.y * band, j = blockIdx.x * block_size + threadIdx.x;
  float sums[band] = {};
  for (int first = 0; first < k; first += depth) {
    for (int e = threadIdx.x; e < band * depth; e += block_size) {
      const int i = top + e / depth, l = first + e % depth;
      rows[e / depth][e % depth] = i < m && l < k ? a[i * k + l] : 0.0f;
    }
    __syncthreads();
#pragma unroll 8
    for (int l = 0; l < depth; ++l) {
      const float factor = first + l < k && j < n ? b[(first + l) * n + j] : 0.0f;
      for (int i = 0; i < band; ++i) sums[i] += rows[i][l] * factor;
    }
    __syncthreads();
  }
  for (int i = 0; i < band; ++i)
    if (top + i < m && j < n) c[(top + i) * n + j] = sums[i];
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  const dim3 grid((n + block_size - 1) / block_size, (m + band - 1) / band);
  multiply_band<<<grid, block_size>>>(a, b, c, m, n, k);
}
