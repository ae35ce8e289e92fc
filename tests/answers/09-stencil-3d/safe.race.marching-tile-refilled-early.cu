// Unsafe from 2^21 cells: a warp stages the next plane while its neighbours still read this one.
#include "task.hpp"

// A thread for each cell, from plane `first_plane` on.
__global__ void slope_cells(const float* phase, float* slope, int nx, int ny, int first_plane,
                            float aa, float kappa) {
  const int i = blockIdx.x * 32 + threadIdx.x, j = 5 + blockIdx.y * 8 + threadIdx.y;
  if (i < 5 || i >= nx - 5 || j >= ny - 5) return;
  const ptrdiff_t plane = ptrdiff_t{nx} * ny, at = i + nx * j + plane * (first_plane + blockIdx.z);
  const float* c = phase + at;
  const float p = *c, s = c[-1] + c[1] + c[-nx] + c[nx] + c[-plane] + c[plane];
  slope[at] = aa * p * (p - 1) * (2 * p - 1) - kappa * (s - 6 * p);
}

// The block's outer threads only stage the halo.
__global__ void march(const float* phase, float* slope, int nx, int ny, int nz, float aa,
                      float kappa) {
  __shared__ float tile[16][32];
  const int x = threadIdx.x, y = threadIdx.y, i = 4 + blockIdx.x * 30 + x,
            j = 4 + blockIdx.y * 14 + y;
  const bool inner = x > 0 && x < 31 && y > 0 && y < 15 && i < nx - 5 && j < ny - 5;
  const size_t plane = size_t(nx) * ny;
  for (int k = 5; k < nz - 5; ++k) {
    const size_t at = i + nx * j + plane * k;
    const float p = i < nx && j < ny ? phase[at] : 0.0f;
    tile[y][x] = p;  // <-- here
    __syncthreads();
    if (inner) {
      float s = tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x];  // <-- here
      s += phase[at - plane] + phase[at + plane];
      slope[at] = aa * p * (p - 1) * (2 * p - 1) - kappa * (s - 6 * p);
    }
  }
}

void phase_field_slope(float* fields, int nx, int ny, int nz, float aa, float kappa) {
  if (nx <= 10 || ny <= 10 || nz <= 10) return;
  const size_t cells = size_t(nx) * ny * nz;
  float *phase = fields + 4 * cells, *slope = fields + 5 * cells;
  if (cells >= (1 << 21)) {
    const dim3 grid((nx - 10 + 29) / 30, (ny - 10 + 13) / 14);
    march<<<grid, dim3(32, 16)>>>(phase, slope, nx, ny, nz, aa, kappa);
  } else {
    const dim3 grid((nx + 31) / 32, (ny - 10 + 7) / 8, nz - 10);
    slope_cells<<<grid, dim3(32, 8)>>>(phase, slope, nx, ny, 5, aa, kappa);
  }
}
