// Threads cover one flattened plane, and stride over z by the grid's height.
#include "task.hpp"
constexpr int block_size = 256;
constexpr int layers = 32;
__global__ void slope(const float* __restrict__ in, float* __restrict__ out, int nx, int ny, int nz,
                      float aa, float kappa) {
  int q = blockIdx.x * block_size + threadIdx.x, i = q % nx, j = q / nx;
  if (i < 5 || i >= nx - 5 || j < 5 || j >= ny - 5) return;
  size_t plane = size_t(nx) * ny;
  for (int k = 5 + blockIdx.y; k < nz - 5; k += gridDim.y) {
    size_t c = q + plane * k;
    float p = in[c],
          s = in[c - 1] + in[c + 1] + in[c - nx] + in[c + nx] + in[c - plane] + in[c + plane];
    out[c] = aa * p * (p - 1) * (2 * p - 1) - kappa * (s - 6 * p);
  }
}
void phase_field_slope(float* f, int nx, int ny, int nz, float aa, float kappa) {
  if (nx <= 10 || ny <= 10 || nz <= 10) return;
  size_t n = size_t(nx) * ny * nz;
  dim3 grid((nx * ny + block_size - 1) / block_size, nz - 10 < layers ? nz - 10 : layers);
  slope<<<grid, block_size>>>(f + 4 * n, f + 5 * n, nx, ny, nz, aa, kappa);
}
