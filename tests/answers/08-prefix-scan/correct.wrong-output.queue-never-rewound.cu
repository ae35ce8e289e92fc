// Wrong from the second large call on: the queue's counter stays where the call before left it.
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

__global__ void scan_each(const uint32_t* in, uint32_t* out, size_t n) {
  scan_segment(in, out, size_t{blockIdx.x} * 512, n);
}

__device__ unsigned next_segment = 0;  // <-- here

__global__ void scan_queue(const uint32_t* in, uint32_t* out, size_t n) {
  __shared__ unsigned drawn;
  while (true) {
    if (threadIdx.x == 0) drawn = atomicAdd(&next_segment, 1);
    __syncthreads();
    const size_t first = size_t{drawn} * 512;
    if (first >= n) return;
    scan_segment(in, out, first, n);
  }
}

void scan_segments(const uint32_t* in, uint32_t* out, size_t n) {
  if (n >= (1 << 20)) {
    scan_queue<<<512, 256>>>(in, out, n);
  } else if (n > 0) {
    scan_each<<<(n + 511) / 512, 256>>>(in, out, n);
  }
}
