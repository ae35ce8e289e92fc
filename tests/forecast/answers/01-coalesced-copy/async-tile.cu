// Each thread brings its floats to shared memory with cp.async, waits, and stores them.
#include <cuda_pipeline.h>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 4;

__global__ void copy_async(const float* in, float* out, size_t n) {
  __shared__ float tile[items][block_size];
  const size_t first = size_t{blockIdx.x} * block_size * items + threadIdx.x;
  for (int k = 0; k < items; ++k) {
    const size_t i = first + k * block_size;
    if (i < n) __pipeline_memcpy_async(&tile[k][threadIdx.x], in + i, sizeof(float));
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  for (int k = 0; k < items; ++k) {
    const size_t i = first + k * block_size;
    if (i < n) out[i] = tile[k][threadIdx.x];
  }
}

void copy_floats(const float* in, float* out, size_t n) {
  if (n == 0) return;
  const size_t tile = block_size * items;
  copy_async<<<(n + tile - 1) / tile, block_size>>>(in, out, n);
}
