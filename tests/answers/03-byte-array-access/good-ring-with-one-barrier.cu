// Right: with three buffers in a ring, one barrier a tile is enough to hand bytes on.
#include "task.hpp"

__device__ uint4 deltas(uint4 v, uint32_t word_before) {
  const auto one = [](uint32_t before, uint32_t word) {
    return __vsub4(word, word << 8 | before >> 24);
  };
  return {one(word_before, v.x), one(v.x, v.y), one(v.y, v.z), one(v.z, v.w)};
}

__global__ void delta(const uint8_t* in, uint8_t* out, size_t n, size_t share) {
  // A round reads its own buffer and the one before, while the next round may fill the third.
  __shared__ uint32_t last[3][256];
  const size_t t = threadIdx.x, begin = blockIdx.x * share, end = min(begin + share, n / 16);
  if (t == 0) last[2][255] = begin > 0 ? uint32_t{in[16 * begin - 1]} << 24 : 0;
  unsigned now = 0;
  for (size_t first = begin; first < end; first += 256, now = (now + 1) % 3) {
    const uint4 v = first + t < end ? reinterpret_cast<const uint4*>(in)[first + t] : uint4{};
    last[now][t] = v.w;
    __syncthreads();
    const uint32_t before = t > 0 ? last[now][t - 1] : last[(now + 2) % 3][255];
    if (first + t < end) reinterpret_cast<uint4*>(out)[first + t] = deltas(v, before);
  }
  const size_t tail = n / 16 * 16 + t;
  if (blockIdx.x == 0 && tail < n) out[tail] = in[tail] - (tail > 0 ? in[tail - 1] : 0);
}

void delta_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  const size_t tiles = n < 16 ? 1 : (n / 16 + 255) / 256, each = (tiles + 2047) / 2048;
  delta<<<(tiles + each - 1) / each, 256>>>(in, out, n, each * 256);
}
