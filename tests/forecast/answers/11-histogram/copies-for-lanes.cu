// A grid sized to the device loads vectors of `width` words. Each bin has `copies` counters side by
// side in shared memory, and a lane's number picks one.

#include <algorithm>

#include "task.hpp"

constexpr int block_size = 512;
constexpr int blocks_per_sm = 4;
constexpr int copies = 32;
constexpr int width = 4;

struct alignas(4 * width) Words {
  uint32_t at[width];
};

__global__ void count_vectors(const uint8_t* in, uint32_t* bins, size_t n) {
  __shared__ uint32_t counts[256][copies];
  const unsigned t = threadIdx.x, copy = t % copies;
  for (unsigned i = t; i < 256 * copies; i += block_size) counts[i / copies][i % copies] = 0;
  __syncthreads();

  const size_t id = blockIdx.x * block_size + t, vectors = n / sizeof(Words);
  for (size_t i = id; i < vectors; i += gridDim.x * block_size) {
    const Words words = reinterpret_cast<const Words*>(in)[i];
#pragma unroll
    for (int k = 0; k < 4 * width; ++k) {
      atomicAdd(&counts[words.at[k / 4] >> k % 4 * 8 & 0xff][copy], 1);
    }
  }
  if (id < n % sizeof(Words)) atomicAdd(&counts[in[n - 1 - id]][copy], 1);
  __syncthreads();

  for (unsigned bin = t; bin < 256; bin += block_size) {
    uint32_t total = 0;
    for (int k = 0; k < copies; ++k) total += counts[bin][(t + k) % copies];
    atomicAdd(&bins[bin], total);
  }
}

void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  const size_t needed = n / (block_size * sizeof(Words)) + 1;
  const unsigned blocks = std::min<size_t>(needed, multiprocessors * blocks_per_sm);
  cudaMemsetAsync(bins, 0, 256 * sizeof(uint32_t));
  count_vectors<<<blocks, block_size>>>(in, bins, n);
}
