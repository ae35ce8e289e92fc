// Whole tiles are copied with no guards. Only the last block takes a guarded loop.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 4;

__global__ void copy(const float* __restrict__ in, float* __restrict__ out, int n) {
  int base = blockIdx.x * block_size * items, i = base + threadIdx.x;
  if (base + block_size * items <= n) {
    float v[items];
#pragma unroll
    for (int k = 0; k < items; ++k) v[k] = in[i + k * block_size];
#pragma unroll
    for (int k = 0; k < items; ++k) out[i + k * block_size] = v[k];
  } else {
    for (; i < n; i += block_size) out[i] = in[i];
  }
}
void copy_floats(const float* in, float* out, size_t n) {
  if (n) copy<<<(n + block_size * items - 1) / (block_size * items), block_size>>>(in, out, (int)n);
}
