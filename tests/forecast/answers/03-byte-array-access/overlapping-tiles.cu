// Tiles of uchar4s overlap by one, which serves as the halo, so most start inside a sector.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 4;

constexpr int step = block_size * items - 1;

__global__ void delta_overlapped(const uchar4* __restrict__ in, uchar4* __restrict__ out,
                                 int words) {
  __shared__ uint8_t last[step + 1];
  const int first = static_cast<int>(blockIdx.x) * step - 1;
  uchar4 held[items];
  for (int k = 0; k < items; ++k) {
    const int i = first + k * block_size + threadIdx.x;
    held[k] = i >= 0 && i < words ? in[i] : make_uchar4(0, 0, 0, 0);
  }
  for (int k = 0; k < items; ++k) last[k * block_size + threadIdx.x] = held[k].w;
  __syncthreads();
  for (int k = 0; k < items; ++k) {
    const int w = k * block_size + threadIdx.x;
    const uchar4 v = held[k];
    if (w > 0 && first + w < words) {
      out[first + w] = make_uchar4(v.x - last[w - 1], v.y - v.x, v.z - v.y, v.w - v.z);
    }
  }
}

__global__ void delta_tail(const uint8_t* in, uint8_t* out, size_t first) {
  const size_t i = first + threadIdx.x;
  out[i] = in[i] - (i == 0 ? 0 : in[i - 1]);
}

void delta_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  const size_t words = n / 4;
  if (words > 0) {
    delta_overlapped<<<(words + step - 1) / step, block_size>>>(
        reinterpret_cast<const uchar4*>(in), reinterpret_cast<uchar4*>(out), words);
  }
  if (n % 4 > 0) delta_tail<<<1, n % 4>>>(in, out, 4 * words);
}
