// One kernel leaves the sum of the neighbours in field 5, and another finishes the formula. The
// host launches the pair for each slab of `slab` planes, so a thin slab stays in the L2 cache.

#include <algorithm>

#include "task.hpp"

constexpr int block_x = 64;
constexpr int block_y = 8;
constexpr int slab = 4096;

template <bool finish>
__global__ void pass(const float* __restrict__ phase, float* __restrict__ slope, int nx, int ny,
                     int first_plane, float aa, float kappa) {
  const int i = blockIdx.x * block_x + threadIdx.x, j = 5 + blockIdx.y * block_y + threadIdx.y;
  if (i < 5 || i >= nx - 5 || j >= ny - 5) return;
  const int plane = nx * ny, at = i + nx * j + plane * (first_plane + blockIdx.z);
  if (finish) {
    const float p = phase[at];
    slope[at] = aa * p * (p - 1.0f) * (2.0f * p - 1.0f) - kappa * (slope[at] - 6.0f * p);
  } else {
    slope[at] = phase[at - 1] + phase[at + 1] + phase[at - nx] + phase[at + nx] +
                phase[at - plane] + phase[at + plane];
  }
}

void phase_field_slope(float* fields, int nx, int ny, int nz, float aa, float kappa) {
  if (nx <= 10 || ny <= 10 || nz <= 10) return;
  const size_t cells = size_t(nx) * ny * nz;
  const dim3 block(block_x, block_y);
  for (int k = 5; k < nz - 5; k += slab) {
    const dim3 grid((nx - 6) / block_x + 1, (ny - 11) / block_y + 1, std::min(slab, nz - 5 - k));
    pass<false><<<grid, block>>>(fields + 4 * cells, fields + 5 * cells, nx, ny, k, aa, kappa);
    pass<true><<<grid, block>>>(fields + 4 * cells, fields + 5 * cells, nx, ny, k, aa, kappa);
  }
}
