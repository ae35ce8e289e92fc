// Wrong: a float cannot hold n = 16,777,217, so the grid is a block short there (the timed size is
// exact).
#include <cmath>

#include "task.hpp"

__global__ void copy_tiles(const float* in, float* out, size_t n) {
  const size_t first = size_t{blockIdx.x} * 1024 + threadIdx.x;
  float v[4];
  for (int k = 0; k < 4; ++k) v[k] = first + k * 256 < n ? in[first + k * 256] : 0.0f;
  for (int k = 0; k < 4; ++k)
    if (first + k * 256 < n) out[first + k * 256] = v[k];
}

void copy_floats(const float* in, float* out, size_t n) {
  if (n == 0) return;
  const unsigned blocks = std::ceil(n / 1024.0f);  // <-- here
  copy_tiles<<<blocks, 256>>>(in, out, n);
}
