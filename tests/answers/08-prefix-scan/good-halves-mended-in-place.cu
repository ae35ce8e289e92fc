// Right: each half of a segment is scanned alone, and a second pass adds the first to the second.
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

__global__ void scan_halves(const uint32_t* in, uint32_t* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  uint32_t total;
  const uint32_t before = block_scan(i < n ? in[i] : 0, total);
  if (i < n) out[i] = before;
}

// This kernel writes only second halves, so it may read the first through the read-only cache.
__global__ void mend(const uint32_t* in, uint32_t* out, size_t n) {
  const size_t middle = size_t{blockIdx.x} * 512 + 256, i = middle + threadIdx.x;
  if (i < n) out[i] += __ldg(out + middle - 1) + __ldg(in + middle - 1);
}

void scan_segments(const uint32_t* in, uint32_t* out, size_t n) {
  if (n == 0) return;
  scan_halves<<<(n + 255) / 256, 256>>>(in, out, n);
  mend<<<(n + 511) / 512, 256>>>(in, out, n);
}
