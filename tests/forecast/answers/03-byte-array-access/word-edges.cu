// Words stay in registers, and only their last bytes go through shared memory. A thread's words are
// a block's width apart, or side by side. A second kernel takes the bytes after the last word.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 4;
constexpr int side_by_side = 0;

constexpr int tile_words = block_size * items;

__device__ int place(int k) {
  return side_by_side ? threadIdx.x * items + k : k * block_size + threadIdx.x;
}

__global__ void delta_words(const uint32_t* in, uint32_t* out, size_t words) {
  __shared__ uint8_t edge[tile_words + 1];
  const size_t first = size_t{blockIdx.x} * tile_words;
  uint32_t word[items];
  for (int k = 0; k < items; ++k) word[k] = first + place(k) < words ? in[first + place(k)] : 0;
  for (int k = 0; k < items; ++k) edge[place(k) + 1] = word[k] >> 24;
  if (threadIdx.x == 0) edge[0] = first == 0 ? 0 : in[first - 1] >> 24;
  __syncthreads();
  for (int k = 0; k < items; ++k) {
    const int w = place(k);
    if (first + w < words) out[first + w] = __vsub4(word[k], word[k] << 8 | edge[w]);
  }
}

__global__ void delta_rest(const uint8_t* in, uint8_t* out, size_t n) {
  const size_t i = n / 4 * 4 + threadIdx.x;
  if (i < n) out[i] = in[i] - (i == 0 ? 0 : in[i - 1]);
}

void delta_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  const unsigned blocks = (n / 4 + tile_words - 1) / tile_words;
  if (blocks > 0) {
    delta_words<<<blocks, block_size>>>(reinterpret_cast<const uint32_t*>(in),
                                        reinterpret_cast<uint32_t*>(out), n / 4);
  }
  if (n % 4 != 0) delta_rest<<<1, 32>>>(in, out, n);
}
