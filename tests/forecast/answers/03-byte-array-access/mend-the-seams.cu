// The first kernel takes no halo, so each tile's first byte is wrong. A second kernel mends those.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 2;

constexpr int tile_words = block_size * items;

__global__ void delta_tiles(const uint32_t* in, uint32_t* out, size_t words) {
  __shared__ uint32_t tile[tile_words];
  const size_t first = size_t{blockIdx.x} * tile_words;
  for (int k = 0; k < items; ++k) {
    const int w = k * block_size + threadIdx.x;
    if (first + w < words) tile[w] = in[first + w];
  }
  __syncthreads();
  for (int k = 0; k < items; ++k) {
    const int w = k * block_size + threadIdx.x;
    if (first + w >= words) return;
    const uint32_t before = w == 0 ? 0 : tile[w - 1] >> 24;
    out[first + w] = __vsub4(tile[w], tile[w] << 8 | before);
  }
}

__global__ void mend_seams(const uint8_t* in, uint8_t* out, size_t n) {
  const size_t i = (size_t{blockIdx.x} * blockDim.x + threadIdx.x + 1) * 4 * tile_words;
  if (i < n) out[i] = in[i] - in[i - 1];
}

__global__ void delta_tail(const uint8_t* in, uint8_t* out, size_t first) {
  const size_t i = first + threadIdx.x;
  out[i] = in[i] - (i == 0 ? 0 : in[i - 1]);
}

void delta_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  const size_t words = n / 4;
  const size_t tiles = (words + tile_words - 1) / tile_words;
  if (tiles > 0) {
    delta_tiles<<<tiles, block_size>>>(reinterpret_cast<const uint32_t*>(in),
                                       reinterpret_cast<uint32_t*>(out), words);
    mend_seams<<<(tiles + 127) / 128, 128>>>(in, out, n);
  }
  if (n % 4 > 0) delta_tail<<<1, n % 4>>>(in, out, 4 * words);
}
