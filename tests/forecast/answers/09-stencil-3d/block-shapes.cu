// A cell for each thread, in blocks of any shape. The threads along x start at `first_cell`, and
// `in_double` does the arithmetic as a literal such as 6.0 would make it.

#include <type_traits>

#include "task.hpp"

constexpr int block_x = 128;
constexpr int block_y = 2;
constexpr int block_z = 1;
constexpr int first_cell = 0;
constexpr int in_double = 0;

using Real = std::conditional_t<in_double == 1, double, float>;

__global__ void stencil(const float* phase, float* slope, int nx, int ny, int nz, float aa,
                        float kappa) {
  const int i = first_cell + blockIdx.x * blockDim.x + threadIdx.x;
  const int j = 5 + blockIdx.y * blockDim.y + threadIdx.y;
  const int k = 5 + blockIdx.z * blockDim.z + threadIdx.z;
  if (i < 5 || i >= nx - 5 || j >= ny - 5 || k >= nz - 5) return;
  const int at = i + nx * (j + ny * k), plane = nx * ny;
  const Real p = phase[at];
  const Real s = Real{phase[at - 1]} + phase[at + 1] + phase[at - nx] + phase[at + nx] +
                 phase[at - plane] + phase[at + plane];
  slope[at] = aa * p * (p - 1) * (2 * p - 1) - kappa * (s - 6 * p);
}

void phase_field_slope(float* fields, int nx, int ny, int nz, float aa, float kappa) {
  if (nx <= 10 || ny <= 10 || nz <= 10) return;
  const size_t cells = size_t(nx) * ny * nz;
  const dim3 block(block_x, block_y, block_z);
  const dim3 grid((nx - 6 - first_cell) / block_x + 1, (ny - 11) / block_y + 1,
                  (nz - 11) / block_z + 1);
  stencil<<<grid, block>>>(fields + 4 * cells, fields + 5 * cells, nx, ny, nz, aa, kappa);
}
