// Wrong above 4 MiB: the halo is loaded for a block's first tile only, and reused for its later
// ones.
#include <algorithm>

#include "task.hpp"

__global__ void delta(const uint8_t* __restrict__ in, uint8_t* __restrict__ out, size_t n) {
  __shared__ uint32_t tile[1025];  // The first word ends in the byte before the tile.
  const uint32_t* words = reinterpret_cast<const uint32_t*>(in);
  const size_t count = n / 4;
  const size_t start = size_t{blockIdx.x} * 1024;
  if (threadIdx.x == 0) tile[0] = start > 0 && start < count ? words[start - 1] : 0;  // <-- here
  for (size_t first = size_t{blockIdx.x} * 1024; first < count; first += size_t{gridDim.x} * 1024) {
    uint32_t v[4];
    for (int k = 0; k < 4; ++k) {
      const size_t i = first + k * 256 + threadIdx.x;
      v[k] = i < count ? __ldg(words + i) : 0;
    }
    for (int k = 0; k < 4; ++k) tile[1 + k * 256 + threadIdx.x] = v[k];
    __syncthreads();
    for (int k = 0; k < 4; ++k) {
      const unsigned w = k * 256 + threadIdx.x;
      if (first + w < count)
        reinterpret_cast<uint32_t*>(out)[first + w] =
            __vsub4(v[k], __funnelshift_l(tile[w], v[k], 8));
    }
    __syncthreads();
  }
  const size_t i = count * 4 + threadIdx.x;
  if (blockIdx.x == 0 && i < n) out[i] = in[i] - (i > 0 ? in[i - 1] : 0);
}

void delta_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  delta<<<std::min<size_t>(n / 4096 + 1, 1024), 256>>>(in, out, n);
}
