// Cuts the array into equal parts, and each thread copies the same place of every part. A few parts
// are loaded before any is stored.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int parts = 4;
constexpr int batch = 4;

__global__ void copy_parts(const float* in, float* out, size_t n) {
  const size_t part_floats = size_t{gridDim.x} * block_size;
  size_t i = size_t{blockIdx.x} * block_size + threadIdx.x;
#pragma unroll 1
  for (int p = 0; p < parts; p += batch) {
    float value[batch];
    for (int k = 0; k < batch; ++k)
      value[k] = i + k * part_floats < n ? in[i + k * part_floats] : 0;
    for (int k = 0; k < batch; ++k) {
      if (i + k * part_floats < n) out[i + k * part_floats] = value[k];
    }
    i += batch * part_floats;
  }
}

void copy_floats(const float* in, float* out, size_t n) {
  if (n == 0) return;
  const unsigned blocks = (n + block_size * parts - 1) / (block_size * parts);
  copy_parts<<<blocks, block_size>>>(in, out, n);
}
