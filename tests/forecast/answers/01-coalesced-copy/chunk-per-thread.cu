// Each thread copies a run of neighbouring floats, loading a batch of them before it stores any.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 4;
constexpr int batch = 4;

__global__ void copy_chunks(const float* in, float* out, int n) {
  const int first = (blockIdx.x * block_size + threadIdx.x) * items;
  for (int i = first; i < first + items; i += batch) {
    float held[batch] = {};
    for (int k = 0; k < batch; ++k) {
      if (i + k < n) held[k] = in[i + k];
    }
    for (int k = 0; k < batch; ++k) {
      if (i + k < n) out[i + k] = held[k];
    }
  }
}

void copy_floats(const float* in, float* out, size_t n) {
  if (n == 0) return;
  const size_t tile = block_size * items;
  copy_chunks<<<(n + tile - 1) / tile, block_size>>>(in, out, n);
}
