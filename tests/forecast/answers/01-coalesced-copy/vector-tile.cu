// Each thread loads a batch of vectors, then stores them. Spare shared memory cuts the occupancy.
#include "task.hpp"

constexpr int block_size = 128;
constexpr int items = 2;
constexpr int width = 2;
constexpr int spare_kib = 0;

struct alignas(4 * width) Vector {
  float part[width];
};

__global__ void copy_tile(const float* __restrict__ in, float* __restrict__ out, size_t n) {
  const size_t vectors = n / width;
  const size_t first = size_t{blockIdx.x} * block_size * items + threadIdx.x;
  Vector held[items] = {};
  for (int k = 0; k < items; ++k) {
    const size_t i = first + k * block_size;
    if (i < vectors) held[k] = reinterpret_cast<const Vector*>(in)[i];
  }
  for (int k = 0; k < items; ++k) {
    const size_t i = first + k * block_size;
    if (i < vectors) reinterpret_cast<Vector*>(out)[i] = held[k];
  }
  if (first < n % width) out[vectors * width + first] = in[vectors * width + first];
}

void copy_floats(const float* in, float* out, size_t n) {
  if (n == 0) return;
  const size_t tile = block_size * items * width;
  copy_tile<<<(n + tile - 1) / tile, block_size, spare_kib * 1024>>>(in, out, n);
}
