// A thread loads its whole column in z into registers, then computes its cells.
#include "task.hpp"
constexpr int block_x = 128;
constexpr int block_y = 2;
constexpr int depth = 8;
__global__ void slope(const float* in, float* out, int nx, int ny, int nz, float aa, float kappa) {
  int i = blockIdx.x * block_x + threadIdx.x, j = 5 + blockIdx.y * block_y + threadIdx.y,
      k = 5 + blockIdx.z * depth;
  if (i < 5 || i >= nx - 5 || j >= ny - 5) return;
  int plane = nx * ny, c = i + nx * j + plane * k;
  float col[depth + 2];
#pragma unroll
  for (int d = 0; d < depth + 2; ++d) col[d] = k + d - 1 < nz ? in[c + (d - 1) * plane] : 0.0f;
#pragma unroll
  for (int d = 0; d < depth; ++d, c += plane)
    if (k + d < nz - 5) {
      float p = col[d + 1],
            s = col[d] + col[d + 2] + in[c - 1] + in[c + 1] + in[c - nx] + in[c + nx];
      out[c] = aa * p * (p - 1) * (2 * p - 1) - kappa * (s - 6 * p);
    }
}
void phase_field_slope(float* f, int nx, int ny, int nz, float aa, float kappa) {
  if (nx <= 10 || ny <= 10 || nz <= 10) return;
  size_t n = size_t(nx) * ny * nz;
  dim3 grid((nx + block_x - 1) / block_x, (ny - 11) / block_y + 1, (nz - 11) / depth + 1);
  slope<<<grid, dim3(block_x, block_y)>>>(f + 4 * n, f + 5 * n, nx, ny, nz, aa, kappa);
}
