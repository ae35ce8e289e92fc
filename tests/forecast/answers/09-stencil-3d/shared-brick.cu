// A block copies a brick of cells and its halo into shared memory in one flat loop. After one
// barrier, each thread works out a column of `brick_z` cells from the copy.
#include "task.hpp"

constexpr int brick_x = 32;
constexpr int brick_y = 8;
constexpr int brick_z = 8;

__global__ void slope(const float* in, float* out, int nx, int ny, int nz, float aa, float kappa) {
  constexpr int sx = brick_x + 2, sy = brick_y + 2, sz = brick_z + 2;
  __shared__ float brick[sx * sy * sz];
  const int i0 = 4 + blockIdx.x * brick_x, j0 = 4 + blockIdx.y * brick_y,
            k0 = 4 + blockIdx.z * brick_z;
  for (int t = threadIdx.y * brick_x + threadIdx.x; t < sx * sy * sz; t += brick_x * brick_y) {
    const int i = i0 + t % sx, j = j0 + t / sx % sy, k = k0 + t / (sx * sy);
    if (i < nx && j < ny && k < nz) brick[t] = in[i + nx * (j + ny * k)];
  }
  __syncthreads();
  const int x = threadIdx.x + 1, y = threadIdx.y + 1;
  if (i0 + x >= nx - 5 || j0 + y >= ny - 5) return;
  for (int z = 1; z <= brick_z && k0 + z < nz - 5; ++z) {
    const int t = x + sx * (y + sy * z);
    const float p = brick[t];
    const float s = brick[t - 1] + brick[t + 1] + brick[t - sx] + brick[t + sx] +
                    brick[t - sx * sy] + brick[t + sx * sy];
    out[i0 + x + nx * (j0 + y + ny * (k0 + z))] =
        aa * p * (p - 1.0f) * (2.0f * p - 1.0f) - kappa * (s - 6.0f * p);
  }
}

void phase_field_slope(float* fields, int nx, int ny, int nz, float aa, float kappa) {
  if (nx <= 10 || ny <= 10 || nz <= 10) return;
  const size_t cells = size_t(nx) * ny * nz;
  const dim3 grid((nx - 11) / brick_x + 1, (ny - 11) / brick_y + 1, (nz - 11) / brick_z + 1);
  slope<<<grid, dim3(brick_x, brick_y)>>>(fields + 4 * cells, fields + 5 * cells, nx, ny, nz, aa,
                                          kappa);
}
