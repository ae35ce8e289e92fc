// A warp walks along its segment 32 elements at a time, and carries the total from row to row. It
// loads `batch` rows before it scans any. Nothing passes through shared memory.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int batch = 1;

constexpr int segment = 512;

__global__ void scan_rows(const uint32_t* in, uint32_t* out, size_t n) {
  const int lane = threadIdx.x % 32;
  const size_t first = (size_t{blockIdx.x} * block_size + threadIdx.x) / 32 * segment + lane;
  uint32_t carry = 0;
#pragma unroll 1
  for (size_t i = first; i < first + segment; i += 32 * batch) {
    uint32_t values[batch];
#pragma unroll
    for (int k = 0; k < batch; ++k) values[k] = i + 32 * k < n ? in[i + 32 * k] : 0;
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      uint32_t through = values[k];
      for (int distance = 1; distance < 32; distance *= 2) {
        const uint32_t earlier = __shfl_up_sync(0xffffffff, through, distance);
        if (lane >= distance) through += earlier;
      }
      if (i + 32 * k < n) out[i + 32 * k] = carry + through - values[k];
      carry += __shfl_sync(0xffffffff, through, 31);
    }
  }
}

void scan_segments(const uint32_t* in, uint32_t* out, size_t n) {
  constexpr int tile = block_size / 32 * segment;
  if (n > 0) scan_rows<<<(n + tile - 1) / tile, block_size>>>(in, out, n);
}
