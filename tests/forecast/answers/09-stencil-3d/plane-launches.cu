// The host loops over z, and launches a kernel for every `planes` planes. A thread takes `items`
// cells of a row, a block's width apart, and works them all out before it stores any.
#include "task.hpp"

constexpr int block_x = 64;
constexpr int block_y = 4;
constexpr int items = 4;
constexpr int planes = 64;

__global__ void slope(const float* in, float* out, int nx, int ny, int first_plane, float aa,
                      float kappa) {
  const int first = blockIdx.x * block_x * items + threadIdx.x;
  const int j = 5 + blockIdx.y * block_y + threadIdx.y;
  if (j >= ny - 5) return;
  const int plane = nx * ny, row = (first_plane + blockIdx.z) * plane + j * nx;
  float results[items] = {};
#pragma unroll
  for (int m = 0; m < items; ++m) {
    const int i = first + m * block_x, c = row + i;
    if (i < 5 || i >= nx - 5) continue;
    const float p = in[c];
    const float s = in[c - 1] + in[c + 1] + in[c - nx] + in[c + nx] + in[c - plane] + in[c + plane];
    results[m] = aa * p * (p - 1.0f) * (2.0f * p - 1.0f) - kappa * (s - 6.0f * p);
  }
#pragma unroll
  for (int m = 0; m < items; ++m) {
    const int i = first + m * block_x;
    if (i >= 5 && i < nx - 5) out[row + i] = results[m];
  }
}

void phase_field_slope(float* fields, int nx, int ny, int nz, float aa, float kappa) {
  if (nx <= 10 || ny <= 10 || nz <= 10) return;
  const size_t cells = size_t(nx) * ny * nz;
  for (int k = 5; k < nz - 5; k += planes) {
    const int depth = nz - 5 - k < planes ? nz - 5 - k : planes;
    const dim3 grid((nx - 1) / (block_x * items) + 1, (ny - 11) / block_y + 1, depth);
    slope<<<grid, dim3(block_x, block_y)>>>(fields + 4 * cells, fields + 5 * cells, nx, ny, k, aa,
                                            kappa);
  }
}
