#include <algorithm>

#include "task.hpp"

constexpr unsigned bin_count = 256;
constexpr unsigned copies = 64;
constexpr unsigned block_size = 1024;
constexpr unsigned loads = 2;  // Of 16 bytes each, in flight for each thread.
constexpr unsigned chunk_bytes = block_size * loads * sizeof(uint4);
constexpr unsigned shared_bytes = bin_count * copies * sizeof(uint32_t);

extern __shared__ uint32_t counts[];

//! [count_byte]
// A bin's copies take 256 bytes, so a counter's offset is two bytes side by side: the value, and
// the offset of the thread's own copy. One instruction picks the first and joins it to the second.
__device__ void count_byte(uint32_t word, unsigned byte) {
  const unsigned own_copy = threadIdx.x % copies * sizeof(uint32_t);
  const unsigned offset = __byte_perm(word, own_copy, 0x5504 | byte << 4);
  void* counter = reinterpret_cast<char*>(counts) + offset;
  atomicAdd(static_cast<uint32_t*>(counter), 1);  // shared atomic: 1 wavefront
}
//! [count_byte]

__device__ void count_word(uint32_t word) {
  for (unsigned byte = 0; byte < 4; ++byte) count_byte(word, byte);
}

__global__ void __launch_bounds__(block_size)
    count_bytes(const uint8_t* in, uint32_t* bins, size_t n) {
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
      count_word(loaded[k].x);
      count_word(loaded[k].y);
      count_word(loaded[k].z);
      count_word(loaded[k].w);
    }
  }
  if (blockIdx.x == 0) {
    for (size_t i = chunks * chunk_bytes + t; i < n; i += block_size) count_byte(in[i], 0);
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
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, count_bytes, block_size,
                                                shared_bytes);
  return multiprocessors * blocks_each;
}

void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
  // A block gets over 48 KiB of shared memory only if its kernel asks.
  cudaFuncSetAttribute(count_bytes, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  cudaMemsetAsync(bins, 0, bin_count * sizeof(uint32_t));
  const unsigned blocks = std::min(n / chunk_bytes + 1, resident_blocks());
  count_bytes<<<blocks, block_size, shared_bytes>>>(in, bins, n);
}
