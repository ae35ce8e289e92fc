// A capped grid strides over all the cells in one dimension, and finds i, j and k by division.

#include <algorithm>
#include <type_traits>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int most_blocks = 4194304;
constexpr int index_bits = 32;

using Index = std::conditional_t<index_bits == 64, size_t, int>;

__global__ void stencil(const float* __restrict__ phase, float* __restrict__ slope, Index nx,
                        Index ny, Index nz, float aa, float kappa) {
  const Index plane = nx * ny, step = gridDim.x * blockDim.x;
  for (Index at = blockIdx.x * blockDim.x + threadIdx.x; at < plane * nz; at += step) {
    const Index i = at % nx, j = at / nx % ny, k = at / plane;
    if (i < 5 || i >= nx - 5 || j < 5 || j >= ny - 5 || k < 5 || k >= nz - 5) continue;
    const float p = phase[at];
    const float s = phase[at - 1] + phase[at + 1] + phase[at - nx] + phase[at + nx] +
                    phase[at - plane] + phase[at + plane];
    slope[at] = aa * p * (p - 1.0f) * (2.0f * p - 1.0f) - kappa * (s - 6.0f * p);
  }
}

void phase_field_slope(float* fields, int nx, int ny, int nz, float aa, float kappa) {
  if (nx <= 10 || ny <= 10 || nz <= 10) return;
  const size_t cells = size_t(nx) * ny * nz;
  const unsigned blocks = std::min<size_t>((cells + block_size - 1) / block_size, most_blocks);
  stencil<<<blocks, block_size>>>(fields + 4 * cells, fields + 5 * cells, nx, ny, nz, aa, kappa);
}
