// Each thread copies a run of neighbouring vectors, with each load followed by its store. A byte
// kernel takes the ends, and pointers that differ in alignment.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 2;
constexpr int width = 16;

struct alignas(width) Vector {
  uint32_t word[width / 4];
};

__global__ void copy_chunks(const Vector* in, Vector* out, size_t vectors) {
  const size_t first = (size_t{blockIdx.x} * block_size + threadIdx.x) * items;
  for (int k = 0; k < items && first + k < vectors; ++k) out[first + k] = in[first + k];
}

__global__ void copy_singly(const uint8_t* in, uint8_t* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

void copy_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  const uintptr_t from = reinterpret_cast<uintptr_t>(in), to = reinterpret_cast<uintptr_t>(out);
  size_t head = -to % 128;
  if (head > n || from % width != to % width) head = n;
  const size_t vectors = (n - head) / width, tail = head + vectors * width;
  const size_t tile = block_size * items;
  if (head > 0) copy_singly<<<(head + 255) / 256, 256>>>(in, out, head);
  if (vectors > 0) {
    copy_chunks<<<(vectors + tile - 1) / tile, block_size>>>(
        reinterpret_cast<const Vector*>(in + head), reinterpret_cast<Vector*>(out + head), vectors);
  }
  if (tail < n) copy_singly<<<1, 32>>>(in + tail, out + tail, n - tail);
}
