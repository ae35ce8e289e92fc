// Each thread counts a chunk of neighbouring bytes, one at a time, in the block's shared bins. With
// `merge_runs`, equal bytes in a row share one atomic.

#include "task.hpp"

constexpr int block_size = 512;
constexpr int chunk = 16;
constexpr int merge_runs = 0;

__global__ void count_chunks(const uint8_t* in, uint32_t* bins, size_t n) {
  __shared__ uint32_t counts[256];
  for (int bin = threadIdx.x; bin < 256; bin += block_size) counts[bin] = 0;
  __syncthreads();

  const size_t first = (size_t{blockIdx.x} * block_size + threadIdx.x) * chunk;
  const int length = first + chunk <= n ? chunk : first < n ? n - first : 0;
  unsigned last = 0, run = 0;
  for (int k = 0; k < length; ++k) {
    const unsigned value = in[first + k];
    if (!merge_runs) {
      atomicAdd(&counts[value], 1);
    } else if (value == last) {
      ++run;
    } else {
      atomicAdd(&counts[last], run);
      last = value;
      run = 1;
    }
  }
  if (run > 0) atomicAdd(&counts[last], run);
  __syncthreads();
  for (int bin = threadIdx.x; bin < 256; bin += block_size) atomicAdd(&bins[bin], counts[bin]);
}

void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
  cudaMemsetAsync(bins, 0, 256 * sizeof(uint32_t));
  count_chunks<<<n / (block_size * chunk) + 1, block_size>>>(in, bins, n);
}
