// Wrong for large, skewed inputs: a block's count of one value no longer fits its 16-bit partial.
#include <algorithm>

#include "task.hpp"

// Thread t of 256 gets the number of bytes that equal t in this block's share of the input.
__device__ uint32_t count_share(const uint8_t* in, size_t n) {
  __shared__ uint32_t counts[256 * 32];
  const unsigned t = threadIdx.x;
  for (unsigned i = t; i < 256 * 32; i += 256) counts[i] = 0;
  __syncthreads();
  for (size_t i = size_t{blockIdx.x} * 256 + t; i < n / 16; i += size_t{gridDim.x} * 256) {
    const uint4 v = reinterpret_cast<const uint4*>(in)[i];
    const uint32_t words[] = {v.x, v.y, v.z, v.w};
#pragma unroll
    for (int b = 0; b < 16; ++b)
      atomicAdd(&counts[(words[b / 4] >> b % 4 * 8 & 255) * 32 + t % 32], 1);
  }
  if (blockIdx.x == 0 && t < n % 16) atomicAdd(&counts[in[n / 16 * 16 + t] * 32 + t], 1);
  __syncthreads();
  uint32_t total = 0;
  for (unsigned k = 0; k < 32; ++k) total += counts[t * 32 + (t + k) % 32];
  return total;
}

__global__ void count_bytes(const uint8_t* in, uint16_t* partials, size_t n) {
  partials[blockIdx.x * 256 + threadIdx.x] = count_share(in, n);  // <-- here
}

__global__ void merge(const uint16_t* partials, uint32_t* bins, unsigned blocks) {
  uint32_t total = 0;
  for (unsigned b = 0; b < blocks; ++b) total += partials[b * 256 + threadIdx.x];
  bins[threadIdx.x] = total;
}

void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
  const unsigned blocks = std::min<size_t>(n / 32768 + 1, 512);
  uint16_t* partials;
  cudaMalloc(&partials, blocks * 256 * sizeof(uint16_t));
  count_bytes<<<blocks, 256>>>(in, partials, n);
  merge<<<1, 256>>>(partials, bins, blocks);
  cudaFree(partials);
}
