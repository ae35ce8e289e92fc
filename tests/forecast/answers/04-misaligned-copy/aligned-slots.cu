// Lays a grid of 16-byte slots over the output, from the boundary before it. A slot that is whole
// and aligned on both sides moves as a vector, and any other a byte at a time.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int slots = 1;
constexpr int max_blocks = 1048576;

__global__ void copy_slots(const uint8_t* in, uint8_t* out, long long n, int skew) {
  const long long stride = 16LL * gridDim.x * block_size * slots;
  const long long thread = 1LL * blockIdx.x * block_size + threadIdx.x;
  for (long long first = 16 * slots * thread - skew; first < n; first += stride) {
    for (int k = 0; k < slots; ++k) {
      const long long at = first + 16 * k;
      if (at >= 0 && at + 16 <= n && (reinterpret_cast<uintptr_t>(in) + at) % 16 == 0) {
        *reinterpret_cast<uint4*>(out + at) = *reinterpret_cast<const uint4*>(in + at);
      } else {
        for (long long i = at < 0 ? 0 : at; i < at + 16 && i < n; ++i) out[i] = in[i];
      }
    }
  }
}

void copy_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  if (n == 0) return;
  const int skew = reinterpret_cast<uintptr_t>(out) % 128;
  const size_t tile = 16 * slots * block_size;
  size_t blocks = (n + skew + tile - 1) / tile;
  if (blocks > max_blocks) blocks = max_blocks;
  copy_slots<<<blocks, block_size>>>(in, out, n, skew);
}
