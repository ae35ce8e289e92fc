// Builds every aligned word of the output from two aligned words of the input, whatever the
// offsets.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 4;
constexpr int boundary = 32;

__global__ void copy_shifted(const uint32_t* __restrict__ in, uint32_t* __restrict__ out,
                             size_t words, int shift) {
  const size_t first = size_t{blockIdx.x} * block_size * items + threadIdx.x;
#pragma unroll
  for (int k = 0; k < items; ++k) {
    const size_t i = first + k * block_size;
    if (i < words) out[i] = __funnelshift_r(in[i], in[i + 1], shift);
  }
}

__global__ void copy_ends(const uint8_t* in, uint8_t* out, size_t head, size_t tail, size_t n) {
  for (size_t i = threadIdx.x; i < head; i += blockDim.x) out[i] = in[i];
  for (size_t i = tail + threadIdx.x; i < n; i += blockDim.x) out[i] = in[i];
}

void copy_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  if (n == 0) return;
  // The ends are long enough that no aligned word of the input reaches outside it.
  size_t head = boundary + -reinterpret_cast<uintptr_t>(out) % boundary;
  if (head > n) head = n;
  const size_t words = n - head < 8 ? 0 : (n - head) / 4 - 1;
  copy_ends<<<1, 64>>>(in, out, head, head + 4 * words, n);
  if (words == 0) return;
  const int skew = reinterpret_cast<uintptr_t>(in + head) % 4;
  const size_t tile = block_size * items;
  copy_shifted<<<(words + tile - 1) / tile, block_size>>>(
      reinterpret_cast<const uint32_t*>(in + head - skew), reinterpret_cast<uint32_t*>(out + head),
      words, 8 * skew);
}
