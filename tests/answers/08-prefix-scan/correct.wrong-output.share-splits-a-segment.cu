// Wrong above 2^21 elements: a block's share is not rounded to segments, so sums restart anywhere.
#include <algorithm>

#include "task.hpp"

// The sum of the values of the threads before this one, in a block of 256, and of all in `total`.
__device__ uint32_t block_scan(uint32_t value, uint32_t& total) {
  __shared__ uint32_t sums[8];
  uint32_t through = value;
  for (unsigned d = 1; d < 32; d *= 2) {
    const uint32_t earlier = __shfl_up_sync(~0u, through, d);
    if (threadIdx.x % 32 >= d) through += earlier;
  }
  if (threadIdx.x % 32 == 31) sums[threadIdx.x / 32] = through;
  __syncthreads();
  total = 0;
  for (unsigned w = 0; w < 8; total += sums[w++])
    if (w == threadIdx.x / 32) through += total;
  __syncthreads();
  return through - value;
}

__device__ void scan_segment(const uint32_t* in, uint32_t* out, size_t first, size_t end) {
  const size_t i = first + 2 * threadIdx.x;
  const uint32_t a = i < end ? in[i] : 0, b = i + 1 < end ? in[i + 1] : 0;
  uint32_t total;
  const uint32_t before = block_scan(a + b, total);
  if (i < end) out[i] = before;
  if (i + 1 < end) out[i + 1] = before + a;
}

__global__ void scan_shares(const uint32_t* in, uint32_t* out, size_t n, size_t share) {
  const size_t begin = blockIdx.x * share, end = min(begin + share, n);
  for (size_t first = begin; first < end; first += 512) scan_segment(in, out, first, end);
}

void scan_segments(const uint32_t* in, uint32_t* out, size_t n) {
  if (n == 0) return;
  const size_t share = std::max<size_t>(512, (n + 4095) / 4096);  // <-- here
  scan_shares<<<(n + share - 1) / share, 256>>>(in, out, n, share);
}
