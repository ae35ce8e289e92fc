// Peels to a sector, then each thread copies a few interleaved words, storing each as it comes.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 4;

__global__ void bytes(const uint8_t* in, uint8_t* out, size_t n) {
  size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  if (i < n) out[i] = in[i];
}
__global__ void copy(const uint8_t* in, uint8_t* out, size_t head, size_t words, size_t n) {
  size_t t = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (t < head) out[t] = in[t];
  for (int k = 0; k < items; ++k) {
    size_t i = (size_t{blockIdx.x} * items + k) * block_size + threadIdx.x;
    if (i < words) ((unsigned*)(out + head))[i] = ((const unsigned*)(in + head))[i];
  }
  t += head + 4 * words;
  if (t < n) out[t] = in[t];
}
void copy_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  if (!n) return;
  if ((uintptr_t)in % 4 != (uintptr_t)out % 4) {
    bytes<<<(n + 255) / 256, 256>>>(in, out, n);
    return;
  }
  size_t head = -(uintptr_t)out % 32;
  if (head > n) head = n;
  size_t w = (n - head) / 4;
  copy<<<w / (block_size * items) + 1, block_size>>>(in, out, head, w, n);
}
