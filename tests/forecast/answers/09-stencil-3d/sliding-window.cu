// A thread walks `depth` cells along z, or along y, and keeps the last two values in registers.

#include "task.hpp"

constexpr int block_x = 64;
constexpr int block_y = 4;
constexpr int depth = 16;
constexpr int unroll = 4;
constexpr int along_y = 0;

// An axis of the grid: its number of cells, and the elements from one to the next.
struct Axis {
  int cells, step;
};

__global__ void walk(const float* __restrict__ phase, float* __restrict__ slope, int nx, Axis side,
                     Axis path, float aa, float kappa) {
  const int i = blockIdx.x * block_x + threadIdx.x;
  const int j = 5 + blockIdx.y * block_y + threadIdx.y, k = 5 + blockIdx.z * depth;
  if (i < 5 || i >= nx - 5 || j >= side.cells - 5) return;
  const int count = min(depth, path.cells - 5 - k);
  int at = i + j * side.step + k * path.step;
  float behind = phase[at - path.step], p = phase[at];
#pragma unroll unroll
  for (int d = 0; d < count; ++d, at += path.step) {
    const float ahead = phase[at + path.step];
    const float s = behind + ahead + phase[at - 1] + phase[at + 1] + phase[at - side.step] +
                    phase[at + side.step];
    slope[at] = aa * p * (p - 1.0f) * (2.0f * p - 1.0f) - kappa * (s - 6.0f * p);
    behind = p;
    p = ahead;
  }
}

void phase_field_slope(float* fields, int nx, int ny, int nz, float aa, float kappa) {
  if (nx <= 10 || ny <= 10 || nz <= 10) return;
  const size_t cells = size_t(nx) * ny * nz;
  const Axis y{ny, nx}, z{nz, nx * ny};
  const Axis side = along_y ? z : y, path = along_y ? y : z;
  const dim3 grid((nx - 6) / block_x + 1, (side.cells - 11) / block_y + 1,
                  (path.cells - 11) / depth + 1);
  walk<<<grid, dim3(block_x, block_y)>>>(fields + 4 * cells, fields + 5 * cells, nx, side, path, aa,
                                         kappa);
}
