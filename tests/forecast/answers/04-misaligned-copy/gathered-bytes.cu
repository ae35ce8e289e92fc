// Aligns only the output. Each thread loads its vectors a byte at a time, and stores them whole.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 1;
constexpr int width = 16;

struct alignas(width) Vector {
  uint32_t word[width / 4];
};

__global__ void copy_gathered(const uint8_t* __restrict__ in, uint8_t* __restrict__ out,
                              size_t head, size_t n) {
  const size_t vectors = (n - head) / width, tail = head + vectors * width;
  const size_t first = size_t{blockIdx.x} * block_size * items + threadIdx.x;
  Vector held[items] = {};
  for (int k = 0; k < items; ++k) {
    const size_t i = first + k * block_size;
    if (i >= vectors) continue;
    for (int b = 0; b < width; ++b)
      held[k].word[b / 4] |= uint32_t{in[head + i * width + b]} << b % 4 * 8;
  }
  for (int k = 0; k < items; ++k) {
    const size_t i = first + k * block_size;
    if (i < vectors) reinterpret_cast<Vector*>(out + head)[i] = held[k];
  }
  if (first < head) out[first] = in[first];
  if (tail + first < n) out[tail + first] = in[tail + first];
}

void copy_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  if (n == 0) return;
  const size_t head = -reinterpret_cast<uintptr_t>(out) % 32;
  const size_t tile = block_size * items * width;
  copy_gathered<<<(n + tile - 1) / tile, block_size>>>(in, out, head < n ? head : n, n);
}
