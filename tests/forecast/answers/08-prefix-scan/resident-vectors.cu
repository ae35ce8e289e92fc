// A few blocks for each multiprocessor stride over the input, with a uint4 for each thread. Four
// warps share a segment, and pass their totals through shared memory.

#include <algorithm>

#include "task.hpp"

constexpr int block_size = 128;
constexpr int blocks_per_sm = 16;

constexpr int tile = 4 * block_size;

__global__ void scan_vectors(const uint32_t* in, uint32_t* out, size_t n) {
  __shared__ uint32_t warp_totals[block_size / 32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (size_t first = size_t{blockIdx.x} * tile; first < n; first += size_t{gridDim.x} * tile) {
    const size_t i = first + 4 * threadIdx.x;
    const auto at = [&](size_t j) { return j < n ? in[j] : 0; };
    const uint4 four = i + 4 <= n ? reinterpret_cast<const uint4*>(in)[i / 4]
                                  : uint4{at(i), at(i + 1), at(i + 2), 0};
    const uint32_t own = four.x + four.y + four.z + four.w;
    uint32_t through = own;
    for (int distance = 1; distance < 32; distance *= 2) {
      const uint32_t earlier = __shfl_up_sync(0xffffffff, through, distance);
      if (lane >= distance) through += earlier;
    }
    if (lane == 31) warp_totals[warp] = through;
    __syncthreads();
    uint32_t before = through - own;
    for (int w = warp / 4 * 4; w < warp; ++w) before += warp_totals[w];
    __syncthreads();

    const uint4 sums{before, before + four.x, before + four.x + four.y, before + own - four.w};
    if (i + 4 <= n) {
      reinterpret_cast<uint4*>(out)[i / 4] = sums;
    } else {
      if (i < n) out[i] = sums.x;
      if (i + 1 < n) out[i + 1] = sums.y;
      if (i + 2 < n) out[i + 2] = sums.z;
    }
  }
}

void scan_segments(const uint32_t* in, uint32_t* out, size_t n) {
  if (n == 0) return;
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  const unsigned blocks = std::min<size_t>((n + tile - 1) / tile, multiprocessors * blocks_per_sm);
  scan_vectors<<<blocks, block_size>>>(in, out, n);
}
