// Wrong above 32 MiB: each chunk is treated as an array of its own, so its first byte is copied.
#include <algorithm>

#include "task.hpp"

__device__ uint4 deltas(uint4 v, uint32_t word_before) {
  const auto one = [](uint32_t before, uint32_t word) {
    return __vsub4(word, word << 8 | before >> 24);
  };
  return {one(word_before, v.x), one(v.x, v.y), one(v.y, v.z), one(v.z, v.w)};
}

__global__ void delta(const uint8_t* in, uint8_t* out, size_t n) {
  __shared__ uint32_t last[257];
  const size_t t = threadIdx.x, i = size_t{blockIdx.x} * 256 + t;
  const uint4 v = i < n / 16 ? reinterpret_cast<const uint4*>(in)[i] : uint4{};
  if (t == 0) last[0] = i > 0 ? uint32_t{in[16 * i - 1]} << 24 : 0;
  last[t + 1] = v.w;
  __syncthreads();
  if (i < n / 16) reinterpret_cast<uint4*>(out)[i] = deltas(v, last[t]);
  const size_t tail = n / 16 * 16 + i;
  if (tail < n) out[tail] = in[tail] - (tail > 0 ? in[tail - 1] : 0);
}

void delta_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  constexpr size_t chunk = 32 << 20;
  for (size_t first = 0; first < n; first += chunk) {
    const size_t count = std::min(chunk, n - first);
    delta<<<(count + 4095) / 4096, 256>>>(in + first, out + first, count);  // <-- here
  }
}
