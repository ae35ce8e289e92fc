// A tile and its halo arrive by cp.async, 16 bytes at a time, and the deltas leave as words. Spare
// shared memory cuts the occupancy.
#include <cuda_pipeline.h>

#include "task.hpp"

constexpr int block_size = 128;
constexpr int items = 2;
constexpr int spare_kib = 0;

constexpr int tile_words = 4 * block_size * items;

__global__ void delta_async(const uint32_t* in, uint32_t* out, size_t words) {
  alignas(16) __shared__ uint32_t staged[4 + tile_words];
  uint32_t* tile = staged + 4;
  const size_t first = size_t{blockIdx.x} * tile_words;
  for (int k = 0; k < items; ++k) {
    const int w = 4 * (k * block_size + threadIdx.x);
    if (first + w < words) __pipeline_memcpy_async(tile + w, in + first + w, 16);
  }
  if (threadIdx.x == 0 && first == 0) tile[-1] = 0;
  if (threadIdx.x == 0 && first > 0) __pipeline_memcpy_async(tile - 1, in + first - 1, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  for (int w = threadIdx.x; w < tile_words && first + w < words; w += block_size) {
    out[first + w] = __vsub4(tile[w], __funnelshift_l(tile[w - 1], tile[w], 8));
  }
}

__global__ void delta_tail(const uint8_t* in, uint8_t* out, size_t first) {
  const size_t i = first + threadIdx.x;
  out[i] = in[i] - (i == 0 ? 0 : in[i - 1]);
}

void delta_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  const size_t words = n / 16 * 4;
  if (words > 0) {
    delta_async<<<(words + tile_words - 1) / tile_words, block_size, spare_kib * 1024>>>(
        reinterpret_cast<const uint32_t*>(in), reinterpret_cast<uint32_t*>(out), words);
  }
  if (n % 16 > 0) delta_tail<<<1, n % 16>>>(in, out, 4 * words);
}
