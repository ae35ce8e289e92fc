// A block walks along z, and stages one plane at a time in shared memory. The threads at its edges
// only load the halo, so neighbouring blocks overlap by two cells.

#include "task.hpp"

constexpr int block_x = 32;
constexpr int block_y = 16;
constexpr int depth = 32;

__global__ void walk_planes(const float* phase, float* slope, int nx, int ny, int nz, float aa,
                            float kappa) {
  __shared__ float tile[block_y][block_x];
  const int x = threadIdx.x, y = threadIdx.y, plane = nx * ny;
  const int i = 4 + blockIdx.x * (block_x - 2) + x, j = 4 + blockIdx.y * (block_y - 2) + y;
  const int first = 5 + blockIdx.z * depth, end = min(first + depth, nz - 5);
  const bool loads = i < nx && j < ny;
  const bool stores =
      x > 0 && x < block_x - 1 && y > 0 && y < block_y - 1 && i < nx - 5 && j < ny - 5;

  int at = i + nx * j + plane * first;
  float behind = loads ? phase[at - plane] : 0.0f, p = loads ? phase[at] : 0.0f;
  for (int k = first; k < end; ++k, at += plane) {
    const float ahead = loads ? phase[at + plane] : 0.0f;
    tile[y][x] = p;
    __syncthreads();
    if (stores) {
      const float s =
          tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x] + behind + ahead;
      slope[at] = aa * p * (p - 1.0f) * (2.0f * p - 1.0f) - kappa * (s - 6.0f * p);
    }
    __syncthreads();
    behind = p;
    p = ahead;
  }
}

void phase_field_slope(float* fields, int nx, int ny, int nz, float aa, float kappa) {
  if (nx <= 10 || ny <= 10 || nz <= 10) return;
  const size_t cells = size_t(nx) * ny * nz;
  const dim3 grid((nx - 11) / (block_x - 2) + 1, (ny - 11) / (block_y - 2) + 1,
                  (nz - 11) / depth + 1);
  walk_planes<<<grid, dim3(block_x, block_y)>>>(fields + 4 * cells, fields + 5 * cells, nx, ny, nz,
                                                aa, kappa);
}
