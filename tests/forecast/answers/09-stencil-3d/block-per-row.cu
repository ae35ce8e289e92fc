// A block loops along one row, and a thread takes `run` neighbouring cells at a time. The launch
// asks for `spare_kib` of shared memory that it does not use.

#include "task.hpp"

constexpr int block_size = 128;
constexpr int run = 1;
constexpr int spare_kib = 0;

__global__ void stencil_row(const float* phase, float* slope, int nx, int ny, float aa,
                            float kappa) {
  const size_t row = nx, plane = row * ny;
  const size_t start = (5 + blockIdx.x) * row + (5 + blockIdx.y) * plane;
  for (int first = threadIdx.x * run; first < nx; first += block_size * run) {
    for (int i = first; i < first + run; ++i) {
      if (i < 5 || i >= nx - 5) continue;
      const size_t at = start + i;
      const float p = phase[at];
      const float s = phase[at - 1] + phase[at + 1] + phase[at - row] + phase[at + row] +
                      phase[at - plane] + phase[at + plane];
      slope[at] = aa * p * (p - 1.0f) * (2.0f * p - 1.0f) - kappa * (s - 6.0f * p);
    }
  }
}

void phase_field_slope(float* fields, int nx, int ny, int nz, float aa, float kappa) {
  if (nx <= 10 || ny <= 10 || nz <= 10) return;
  const size_t cells = size_t(nx) * ny * nz;
  stencil_row<<<dim3(ny - 10, nz - 10), block_size, spare_kib * 1024>>>(
      fields + 4 * cells, fields + 5 * cells, nx, ny, aa, kappa);
}
