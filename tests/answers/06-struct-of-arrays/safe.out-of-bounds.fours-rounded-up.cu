// Unsafe from 2^20 points: they are moved four at a time, also where fewer than four are left.
#include "task.hpp"

// Splits up to 256 points, from point `first` on.
__device__ void split_tile(const float* xyz, float* x, float* y, float* z, size_t first, size_t n) {
  __shared__ float tile[768];
  const unsigned t = threadIdx.x;
  for (int k = 0; k < 3; ++k)
    if (3 * first + k * 256 + t < 3 * n) tile[k * 256 + t] = xyz[3 * first + k * 256 + t];
  __syncthreads();
  if (first + t < n) {
    x[first + t] = tile[3 * t];
    y[first + t] = tile[3 * t + 1];
    z[first + t] = tile[3 * t + 2];
  }
}

__global__ void split(const float* xyz, float* x, float* y, float* z, size_t n) {
  split_tile(xyz, x, y, z, size_t{blockIdx.x} * 256, n);
}

__global__ void split_fours(const float4* xyz, float4* x, float4* y, float4* z, size_t n) {
  const size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  if (4 * i >= n) return;
  const float4 a = xyz[3 * i], b = xyz[3 * i + 1], c = xyz[3 * i + 2];  // <-- here
  x[i] = {a.x, a.w, b.z, c.y};                                          // <-- here
  y[i] = {a.y, b.x, b.w, c.z};                                          // <-- here
  z[i] = {a.z, b.y, c.x, c.w};                                          // <-- here
}

void split_points(const float* xyz, float* x, float* y, float* z, size_t n) {
  if (n < (1 << 20)) {
    split<<<n / 256 + 1, 256>>>(xyz, x, y, z, n);
  } else {
    split_fours<<<(n + 1023) / 1024, 256>>>((const float4*)xyz, (float4*)x, (float4*)y, (float4*)z,
                                            n);
  }
}
