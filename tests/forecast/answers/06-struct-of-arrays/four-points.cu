// A thread loads four points as three float4s, sorts them in registers, and stores a float4 to each
// array. It may take several such groups in a row. The first threads also take the last few points.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int groups = 1;
constexpr int max_blocks = 1048576;

__global__ void split(const float* xyz, float* x, float* y, float* z, size_t n) {
  const float4* in = reinterpret_cast<const float4*>(xyz);
  const size_t thread = size_t{blockIdx.x} * block_size + threadIdx.x;
  const size_t stride = size_t{gridDim.x} * block_size * groups;
  for (size_t first = thread * groups; first < n / 4; first += stride) {
    for (size_t g = first; g < first + groups && g < n / 4; ++g) {
      const float4 a = in[3 * g];
      const float4 b = in[3 * g + 1];
      const float4 c = in[3 * g + 2];
      reinterpret_cast<float4*>(x)[g] = make_float4(a.x, a.w, b.z, c.y);
      reinterpret_cast<float4*>(y)[g] = make_float4(a.y, b.x, b.w, c.z);
      reinterpret_cast<float4*>(z)[g] = make_float4(a.z, b.y, c.x, c.w);
    }
  }
  const size_t i = n / 4 * 4 + thread;
  if (i < n) {
    x[i] = xyz[3 * i];
    y[i] = xyz[3 * i + 1];
    z[i] = xyz[3 * i + 2];
  }
}

void split_points(const float* xyz, float* x, float* y, float* z, size_t n) {
  if (n == 0) return;
  const size_t tile = 4 * groups * block_size;
  size_t blocks = (n + tile - 1) / tile;
  if (blocks > max_blocks) blocks = max_blocks;
  split<<<blocks, block_size>>>(xyz, x, y, z, n);
}
