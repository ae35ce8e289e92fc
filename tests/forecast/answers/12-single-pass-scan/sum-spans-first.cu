// Two passes over long spans, one for each block. The first kernel adds up each span. In the
// second, a block adds up the earlier spans' sums, and scans its own with `items` words a thread at
// a time.

#include "task.hpp"

constexpr int block_size = 512;
constexpr int items = 4;
constexpr int most_blocks = 528;

constexpr int tile = block_size * items;

__device__ uint32_t warp_scan(uint32_t value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const uint32_t earlier = __shfl_up_sync(0xffffffff, value, distance);
    if (threadIdx.x % 32 >= distance) value += earlier;
  }
  return value;
}

// The sum of the values of the threads before this one. `total` gets that of the whole block.
__device__ uint32_t block_scan(uint32_t own, uint32_t& total) {
  __shared__ uint32_t warp_sums[block_size / 32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const uint32_t through = warp_scan(own);
  if (lane == 31) warp_sums[warp] = through;
  __syncthreads();
  const uint32_t warp_sum = lane < block_size / 32 ? warp_sums[lane] : 0;
  __syncthreads();
  const uint32_t warps_through = warp_scan(warp_sum);
  total = __shfl_sync(0xffffffff, warps_through, 31);
  return __shfl_sync(0xffffffff, warps_through - warp_sum, warp) + through - own;
}

__device__ uint32_t block_sum(const uint32_t* words, int first, int end) {
  uint32_t own = 0, total;
#pragma unroll 8
  for (int i = first + threadIdx.x; i < end; i += block_size) own += words[i];
  block_scan(own, total);
  return total;
}

__global__ void sum_spans(const uint32_t* in, uint32_t* sums, int n, int span) {
  const int first = blockIdx.x * span;
  const uint32_t total = block_sum(in, first, min(first + span, n));
  if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

__global__ void scan_spans(const uint32_t* __restrict__ in, uint32_t* __restrict__ out,
                           const uint32_t* sums, int n, int span) {
  uint32_t carry = block_sum(sums, 0, blockIdx.x);
  const int start = blockIdx.x * span, end = min(start + span, n);
  for (int first = start; first < end; first += tile) {
    const int i = first + threadIdx.x * items;
    uint32_t values[items], own = 0, total;
    for (int k = 0; k < items; ++k) own += values[k] = i + k < n ? in[i + k] : 0;
    uint32_t before = carry + block_scan(own, total);
    for (int k = 0; k < items; ++k) {
      if (i + k < n) out[i + k] = before;
      before += values[k];
    }
    carry += total;
  }
}

void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch) {
  if (n == 0) return;
  const int span = ((n - 1) / (tile * most_blocks) + 1) * tile, blocks = (n - 1) / span + 1;
  uint32_t* sums = static_cast<uint32_t*>(scratch);
  sum_spans<<<blocks, block_size>>>(in, sums, n, span);
  scan_spans<<<blocks, block_size>>>(in, out, sums, n, span);
}
