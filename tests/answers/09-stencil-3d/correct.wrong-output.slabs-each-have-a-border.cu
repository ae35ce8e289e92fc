// Wrong for deep grids: each slab of 128 planes leaves a border of its own, inside the grid.
#include <algorithm>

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

void phase_field_slope(float* fields, int nx, int ny, int nz, float aa, float kappa) {
  if (nx <= 10 || ny <= 10) return;
  const size_t cells = size_t(nx) * ny * nz;
  for (int slab = 0; slab < nz; slab += 128) {         // <-- here
    const int planes = std::min(128, nz - slab) - 10;  // <-- here
    if (planes <= 0) break;
    const dim3 grid((nx + 31) / 32, (ny - 10 + 7) / 8, planes);
    slope_cells<<<grid, dim3(32, 8)>>>(fields + 4 * cells, fields + 5 * cells, nx, ny, slab + 5, aa,
                                       kappa);
  }
}
