// Launches a byte kernel for the head, a word kernel for the body, and the byte kernel again for
// the tail. Pointers that differ in alignment are all head.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 4;
constexpr int boundary = 128;

template <typename T>
__global__ void copy_tiles(const T* in, T* out, size_t count) {
  const size_t first = size_t{blockIdx.x} * block_size * items + threadIdx.x;
  T value[items];
  for (int k = 0; k < items; ++k)
    value[k] = first + k * block_size < count ? in[first + k * block_size] : 0;
  for (int k = 0; k < items; ++k) {
    if (first + k * block_size < count) out[first + k * block_size] = value[k];
  }
}

template <typename T>
void launch(const uint8_t* in, uint8_t* out, size_t count) {
  if (count == 0) return;
  const unsigned blocks = (count + block_size * items - 1) / (block_size * items);
  copy_tiles<<<blocks, block_size>>>(reinterpret_cast<const T*>(in), reinterpret_cast<T*>(out),
                                     count);
}

void copy_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  const uintptr_t from = reinterpret_cast<uintptr_t>(in);
  const uintptr_t to = reinterpret_cast<uintptr_t>(out);
  size_t head = (boundary - to % boundary) % boundary;
  if (head > n || from % 4 != to % 4) head = n;
  const size_t words = (n - head) / 4;
  const size_t done = head + 4 * words;
  launch<uint8_t>(in, out, head);
  launch<uint32_t>(in + head, out + head, words);
  launch<uint8_t>(in + done, out + done, n - done);
}
