// The tiles spare global memory, but a thread has only one result. So each multiply-add loads two
// floats from shared memory.
// expect: efficient technique

#include "task.hpp"

constexpr unsigned side = 32;

__global__ void multiply_tiles(const float* a, const float* b, float* c, size_t m, size_t n,
                               size_t k) {
  __shared__ float a_tile[side][side], b_tile[side][side];
  const unsigned x = threadIdx.x, y = threadIdx.y;
  const size_t row = blockIdx.y * side + y, column = blockIdx.x * side + x;

  float sum = 0;
  for (size_t start = 0; start < k; start += side) {
    a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
    b_tile[y][x] = start + y < k && column < n ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (unsigned l = 0; l < side; ++l) sum += a_tile[y][l] * b_tile[l][x];  // <-- here
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  const dim3 grid((n + side - 1) / side, (m + side - 1) / side);
  multiply_tiles<<<grid, dim3(side, side)>>>(a, b, c, m, n, k);
}
