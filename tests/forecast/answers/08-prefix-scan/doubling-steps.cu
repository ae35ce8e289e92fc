// The scan of Hillis and Steele: at each of nine steps, every element adds the one `distance`
// before it. With one buffer a step needs two barriers, and with two it needs one.

#include "task.hpp"

constexpr int block_size = 512;
constexpr int buffers = 1;

constexpr int segment = 512, items = segment / block_size;

__global__ void scan_steps(const uint32_t* in, uint32_t* out, size_t n) {
  __shared__ uint32_t sums[buffers][segment];
  const size_t first = size_t{blockIdx.x} * segment;
  uint32_t own[items], through[items];
  for (int k = 0; k < items; ++k) {
    const int i = k * block_size + threadIdx.x;
    own[k] = through[k] = first + i < n ? in[first + i] : 0;
  }

#pragma unroll
  for (int step = 0; step < 9; ++step) {
    uint32_t* buffer = sums[step % buffers];
    const int distance = 1 << step;
    for (int k = 0; k < items; ++k) buffer[k * block_size + threadIdx.x] = through[k];
    __syncthreads();
    for (int k = 0; k < items; ++k) {
      const int i = k * block_size + threadIdx.x;
      if (i >= distance) through[k] += buffer[i - distance];
    }
    if (buffers == 1) __syncthreads();
  }

  for (int k = 0; k < items; ++k) {
    const size_t i = first + k * block_size + threadIdx.x;
    if (i < n) out[i] = through[k] - own[k];
  }
}

void scan_segments(const uint32_t* in, uint32_t* out, size_t n) {
  if (n > 0) scan_steps<<<(n + segment - 1) / segment, block_size>>>(in, out, n);
}
