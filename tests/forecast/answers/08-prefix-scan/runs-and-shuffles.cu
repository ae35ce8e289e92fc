// A thread loads `items` neighbouring words one at a time. Shuffles scan the threads' totals, and
// each thread adds up the totals of the warps before its own.

#include "task.hpp"

constexpr int items = 2;
constexpr int spare_kib = 0;

constexpr int segment = 512, threads = segment / items;

__global__ void scan_runs(const uint32_t* in, uint32_t* out, size_t n) {
  __shared__ uint32_t warp_totals[threads / 32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const size_t first = size_t{blockIdx.x} * segment + threadIdx.x * items;

  uint32_t values[items], own = 0;
  for (int k = 0; k < items; ++k) {
    values[k] = first + k < n ? in[first + k] : 0;
    own += values[k];
  }
  uint32_t through = own;
  for (int distance = 1; distance < 32; distance *= 2) {
    const uint32_t earlier = __shfl_up_sync(0xffffffff, through, distance);
    if (lane >= distance) through += earlier;
  }
  if (lane == 31) warp_totals[warp] = through;
  __syncthreads();

  uint32_t before = through - own;
  for (int w = 0; w < warp; ++w) before += warp_totals[w];
  for (int k = 0; k < items; ++k) {
    if (first + k < n) out[first + k] = before;
    before += values[k];
  }
}

void scan_segments(const uint32_t* in, uint32_t* out, size_t n) {
  if (n > 0) scan_runs<<<(n + segment - 1) / segment, threads, spare_kib * 1024>>>(in, out, n);
}
