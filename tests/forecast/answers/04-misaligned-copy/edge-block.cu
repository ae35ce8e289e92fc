// Blocks copy tiles of uint4s, and one extra block copies the head and the tail.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 1;
constexpr int boundary = 128;

__global__ void bytes(const uint8_t* in, uint8_t* out, size_t n) {
  size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  if (i < n) out[i] = in[i];
}
__global__ void copy(const uint8_t* in, uint8_t* out, size_t head, size_t vectors, size_t n) {
  if (blockIdx.x == gridDim.x - 1) {
    for (size_t i = threadIdx.x; i < head; i += block_size) out[i] = in[i];
    size_t i = head + 16 * vectors + threadIdx.x;
    if (i < n) out[i] = in[i];
    return;
  }
  size_t i = size_t{blockIdx.x} * block_size * items + threadIdx.x;
  uint4 v[items];
#pragma unroll
  for (int k = 0; k < items; ++k)
    if (i + k * block_size < vectors) v[k] = ((const uint4*)(in + head))[i + k * block_size];
#pragma unroll
  for (int k = 0; k < items; ++k)
    if (i + k * block_size < vectors) ((uint4*)(out + head))[i + k * block_size] = v[k];
}
void copy_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  if (!n) return;
  if ((uintptr_t)in % 16 != (uintptr_t)out % 16) {
    bytes<<<(n + 255) / 256, 256>>>(in, out, n);
    return;
  }
  size_t head = -(uintptr_t)out % boundary;
  if (head > n) head = n;
  size_t v = (n - head) / 16;
  copy<<<(v + block_size * items - 1) / (block_size * items) + 1, block_size>>>(in, out, head, v,
                                                                                n);
}
