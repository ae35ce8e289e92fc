// Cuts the body into one long span of 8-byte words for each block of a fixed grid. A byte kernel
// takes the ends, and pointers that differ in alignment.
#include "task.hpp"

constexpr int block_size = 512;
constexpr int spans = 1024;
constexpr int unroll = 4;
constexpr int clear_first = 0;

__global__ void copy_spans(const uint2* __restrict__ in, uint2* __restrict__ out, size_t words,
                           size_t span) {
  const size_t first = blockIdx.x * span;
  const size_t end = first + span < words ? first + span : words;
#pragma unroll unroll
  for (size_t i = first + threadIdx.x; i < end; i += block_size) out[i] = in[i];
}

__global__ void copy_singly(const uint8_t* in, uint8_t* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

void copy_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  if (n == 0) return;
  if (clear_first) cudaMemsetAsync(out, 0, n);
  const uintptr_t from = reinterpret_cast<uintptr_t>(in), to = reinterpret_cast<uintptr_t>(out);
  size_t head = -to % 32;
  if (head > n || from % 8 != to % 8) head = n;
  const size_t words = (n - head) / 8, tail = head + 8 * words;
  if (head > 0) copy_singly<<<(head + 255) / 256, 256>>>(in, out, head);
  if (words > 0) {
    const size_t span = (words + 32 * spans - 1) / (32 * spans) * 32;
    copy_spans<<<(words + span - 1) / span, block_size>>>(reinterpret_cast<const uint2*>(in + head),
                                                          reinterpret_cast<uint2*>(out + head),
                                                          words, span);
  }
  if (tail < n) copy_singly<<<1, 32>>>(in + tail, out + tail, n - tail);
}
