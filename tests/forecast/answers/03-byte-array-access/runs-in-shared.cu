// Words come and go coalesced. In between, each thread works through its own run of bytes in shared
// memory, so long runs meet on a bank.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 4;

constexpr int tile_words = block_size * items;

__global__ void delta_runs(const uint32_t* in, uint32_t* out, size_t words) {
  __shared__ uint32_t staged[tile_words + 1], deltas[tile_words];
  const size_t first = size_t{blockIdx.x} * tile_words;
  for (int k = 0; k < items; ++k) {
    const int w = k * block_size + threadIdx.x;
    staged[w + 1] = first + w < words ? in[first + w] : 0;
  }
  if (threadIdx.x == 0) staged[0] = first == 0 ? 0 : in[first - 1];
  __syncthreads();
  const uint8_t* from = reinterpret_cast<const uint8_t*>(staged + 1 + threadIdx.x * items);
  uint8_t* to = reinterpret_cast<uint8_t*>(deltas + threadIdx.x * items);
  for (int b = 0; b < 4 * items; ++b) to[b] = from[b] - from[b - 1];
  __syncthreads();
  for (int k = 0; k < items; ++k) {
    const int w = k * block_size + threadIdx.x;
    if (first + w < words) out[first + w] = deltas[w];
  }
}

__global__ void delta_tail(const uint8_t* in, uint8_t* out, size_t first) {
  const size_t i = first + threadIdx.x;
  out[i] = in[i] - (i == 0 ? 0 : in[i - 1]);
}

void delta_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  const size_t words = n / 4;
  if (words > 0) {
    delta_runs<<<(words + tile_words - 1) / tile_words, block_size>>>(
        reinterpret_cast<const uint32_t*>(in), reinterpret_cast<uint32_t*>(out), words);
  }
  if (n % 4 > 0) delta_tail<<<1, n % 4>>>(in, out, 4 * words);
}
