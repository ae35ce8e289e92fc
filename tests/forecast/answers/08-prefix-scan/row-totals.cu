// A segment is 16 rows of 32 words, which the block's warps share out and scan by shuffles. The
// first warp then scans the 16 row totals. A capped grid strides over the segments.
#include "task.hpp"

constexpr int block_size = 128;
constexpr int max_blocks = 131072;
constexpr int items = 512 / block_size;

__device__ uint32_t warp_scan(uint32_t value, int lane) {
  for (int d = 1; d < 32; d *= 2) {
    const uint32_t below = __shfl_up_sync(0xffffffff, value, d);
    if (lane >= d) value += below;
  }
  return value;
}

__global__ void scan_rows(const uint32_t* in, uint32_t* out, size_t n) {
  __shared__ uint32_t totals[16], offsets[16];
  const int lane = threadIdx.x % 32;
  for (size_t base = size_t(blockIdx.x) * 512; base < n; base += size_t(gridDim.x) * 512) {
    uint32_t values[items];
    for (int k = 0; k < items; ++k) {
      const size_t i = base + k * block_size + threadIdx.x;
      values[k] = i < n ? in[i] : 0;
    }
    for (int k = 0; k < items; ++k) {
      const uint32_t inclusive = warp_scan(values[k], lane);
      if (lane == 31) totals[(k * block_size + threadIdx.x) / 32] = inclusive;
      values[k] = inclusive - values[k];
    }
    __syncthreads();
    if (threadIdx.x < 32) {
      const uint32_t total = lane < 16 ? totals[lane] : 0;
      const uint32_t inclusive = warp_scan(total, lane);
      if (lane < 16) offsets[lane] = inclusive - total;
    }
    __syncthreads();
    for (int k = 0; k < items; ++k) {
      const unsigned i = k * block_size + threadIdx.x;
      if (base + i < n) out[base + i] = values[k] + offsets[i / 32];
    }
  }
}

void scan_segments(const uint32_t* in, uint32_t* out, size_t n) {
  if (n == 0) return;
  size_t blocks = (n + 511) / 512;
  if (blocks > max_blocks) blocks = max_blocks;
  scan_rows<<<blocks, block_size>>>(in, out, n);
}
