#include <algorithm>

#include "task.hpp"

constexpr unsigned bin_count = 256;
constexpr unsigned copies = 32;
constexpr unsigned block_size = 1024;
constexpr unsigned loads = 2;  // Of 16 bytes each, in flight for each thread.
constexpr unsigned chunk_bytes = block_size * loads * sizeof(uint4);

//! [count_byte]
// A bin's copies fill one row of banks, so a lane stays in its own bank whatever it counts. The
// counter's place is worked out in bytes, which leaves nothing to scale afterwards.
__device__ void count_byte(uint32_t* counts, unsigned value) {
  constexpr unsigned row_bytes = copies * sizeof(uint32_t);
  const unsigned own_copy = threadIdx.x % copies * sizeof(uint32_t);
  void* counter = reinterpret_cast<char*>(counts) + (value * row_bytes + own_copy);
  atomicAdd(static_cast<uint32_t*>(counter), 1);  // shared atomic: 1 wavefront
}
//! [count_byte]

__device__ void count_word(uint32_t* counts, uint32_t word) {
  for (unsigned shift = 0; shift < 32; shift += 8) count_byte(counts, (word >> shift) & 0xff);
}

__global__ void __launch_bounds__(block_size)
    count_bytes(const uint8_t* in, uint32_t* bins, size_t n) {
  __shared__ uint32_t counts[bin_count * copies];
  const unsigned t = threadIdx.x;
  for (unsigned i = t; i < bin_count * copies; i += block_size) counts[i] = 0;
  __syncthreads();

  const size_t chunks = n / chunk_bytes;
  for (size_t chunk = blockIdx.x; chunk < chunks; chunk += gridDim.x) {
    const uint4* vectors = reinterpret_cast<const uint4*>(in + chunk * chunk_bytes);
    uint4 loaded[loads];
#pragma unroll
    for (unsigned k = 0; k < loads; ++k) loaded[k] = vectors[k * block_size + t];
#pragma unroll
    for (unsigned k = 0; k < loads; ++k) {
      count_word(counts, loaded[k].x);
      count_word(counts, loaded[k].y);
      count_word(counts, loaded[k].z);
      count_word(counts, loaded[k].w);
    }
  }
  if (blockIdx.x == 0) {
    for (size_t i = chunks * chunk_bytes + t; i < n; i += block_size) count_byte(counts, in[i]);
  }
  __syncthreads();

  if (t < bin_count) {
    // Each thread starts at a different copy of its bin, and so in a different bank.
    uint32_t total = 0;
    for (unsigned k = 0; k < copies; ++k) total += counts[t * copies + (t + k) % copies];
    atomicAdd(&bins[t], total);
  }
}

// As many blocks as the GPU runs at once.
size_t resident_blocks() {
  int device = 0, multiprocessors = 0, blocks_each = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, count_bytes, block_size, 0);
  return multiprocessors * blocks_each;
}

void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
  cudaMemsetAsync(bins, 0, bin_count * sizeof(uint32_t));
  const unsigned blocks = std::min(n / chunk_bytes + 1, resident_blocks());
  count_bytes<<<blocks, block_size>>>(in, bins, n);
}
