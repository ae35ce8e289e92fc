// Each launch adds `slab` terms to every element of `c`, with a thread for each, straight from
// global memory.

#include "task.hpp"

constexpr int block_x = 16;
constexpr int block_y = 16;
constexpr int slab = 512;

__global__ void add_slab(const float* a, const float* b, float* c, int m, int n, int k, int first) {
  const int i = blockIdx.y * block_y + threadIdx.y, j = blockIdx.x * block_x + threadIdx.x;
  if (i >= m || j >= n) return;
  const int last = min(first + slab, k);
  float sum = 0.0f;
  for (int l = first; l < last; ++l) sum += a[i * k + l] * b[l * n + j];
  c[i * n + j] += sum;
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  cudaMemsetAsync(c, 0, m * n * sizeof(float));
  const dim3 grid((n + block_x - 1) / block_x, (m + block_y - 1) / block_y);
  for (size_t first = 0; first < k; first += slab)
    add_slab<<<grid, dim3(block_x, block_y)>>>(a, b, c, m, n, k, first);
}
