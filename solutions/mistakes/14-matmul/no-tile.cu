// A thread for each result, straight from global memory. Every request is ideal, but each
// multiply-add loads two floats.
// expect: efficient technique

#include "task.hpp"

__global__ void multiply(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  const size_t row = blockIdx.y * blockDim.y + threadIdx.y;
  const size_t column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (size_t l = 0; l < k; ++l) sum += a[row * k + l] * b[l * n + column];  // <-- here
  c[row * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  multiply<<<dim3((n + 31) / 32, (m + 7) / 8), dim3(32, 8)>>>(a, b, c, m, n, k);
}
