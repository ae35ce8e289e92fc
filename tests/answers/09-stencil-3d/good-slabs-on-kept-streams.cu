// Right: slabs on two streams read each other's planes of field 4, but write their own of field 5.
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
  if (nx <= 10 || ny <= 10 || nz <= 10) return;
  static cudaStream_t streams[2];
  for (cudaStream_t& stream : streams)
    if (!stream) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  const size_t cells = size_t(nx) * ny * nz;
  const int depth = std::clamp(nz / 8, 12, 4096);
  cudaDeviceSynchronize();
  for (int k = 5, slab = 0; k < nz - 5; k += depth, ++slab) {
    const dim3 grid((nx + 31) / 32, (ny - 10 + 7) / 8, std::min(depth, nz - 5 - k));
    slope_cells<<<grid, dim3(32, 8), 0, streams[slab % 2]>>>(fields + 4 * cells, fields + 5 * cells,
                                                             nx, ny, k, aa, kappa);
  }
  for (cudaStream_t stream : streams) cudaStreamSynchronize(stream);
}
