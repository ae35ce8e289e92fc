// A block stages several segments in shared memory. One thread scans each run of `run` elements,
// then one thread for each segment scans the runs' totals.

#include "task.hpp"

constexpr int block_size = 128;
constexpr int segments = 4;
constexpr int run = 32;
constexpr int padding = 1;

constexpr int segment = 512, tile = segments * segment, runs_each = segment / run;

__global__ void scan_runs(const uint32_t* __restrict__ in, uint32_t* __restrict__ out, size_t n) {
  __shared__ uint32_t values[tile / run][run + padding], totals[segments][runs_each + 1];
  const size_t first = size_t{blockIdx.x} * tile;
  const unsigned t = threadIdx.x;
#pragma unroll
  for (int k = 0; k < tile; k += block_size) {
    const unsigned i = k + t;
    values[i / run][i % run] = first + i < n ? in[first + i] : 0;
  }
  __syncthreads();

  const auto scan_in_place = [](uint32_t* words, int count) {
    uint32_t sum = 0;
    for (int k = 0; k < count; ++k) {
      const uint32_t word = words[k];
      words[k] = sum;
      sum += word;
    }
    return sum;
  };
  if (t < tile / run) totals[t / runs_each][t % runs_each] = scan_in_place(values[t], run);
  __syncthreads();
  if (t < segments) scan_in_place(totals[t], runs_each);
  __syncthreads();

#pragma unroll
  for (int k = 0; k < tile; k += block_size) {
    const unsigned i = k + t;
    const uint32_t before = totals[i / segment][i % segment / run];
    if (first + i < n) out[first + i] = before + values[i / run][i % run];
  }
}

void scan_segments(const uint32_t* in, uint32_t* out, size_t n) {
  if (n > 0) scan_runs<<<(n + tile - 1) / tile, block_size>>>(in, out, n);
}
