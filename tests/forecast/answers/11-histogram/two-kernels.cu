// Each block of a capped grid leaves its own histogram in global memory, and a second kernel of one
// block adds them up. A block counts in shared memory, or with `count_in_global` in that buffer.

#include <algorithm>

#include "task.hpp"

constexpr int block_size = 1024;
constexpr int most_blocks = 264;
constexpr int copies = 32;
constexpr int count_in_global = 0;

__device__ uint32_t partial[most_blocks][256];

__global__ void count_blocks(const uint8_t* __restrict__ in, size_t n) {
  __shared__ uint32_t counts[256 * copies];
  const unsigned t = threadIdx.x;
  uint32_t* own = partial[blockIdx.x];
  for (unsigned i = t; i < 256 * copies; i += block_size) counts[i] = 0;
  if (count_in_global && t < 256) own[t] = 0;
  __syncthreads();

  const auto count = [&](unsigned value) {
    atomicAdd(count_in_global ? &own[value] : &counts[value * copies + t % copies], 1);
  };
  const unsigned id = blockIdx.x * block_size + t, vectors = n / 8;
#pragma unroll 2
  for (unsigned i = id; i < vectors; i += gridDim.x * block_size) {
    const uint64_t eight = reinterpret_cast<const uint64_t*>(in)[i];
    for (int shift = 0; shift < 64; shift += 8) count(eight >> shift & 0xff);
  }
  if (id < n % 8) count(in[n - 1 - id]);
  __syncthreads();

  if (count_in_global || t >= 256) return;
  uint32_t total = 0;
  for (int k = 0; k < copies; ++k) total += counts[t * copies + (t + k) % copies];
  own[t] = total;
}

__global__ void add_blocks(uint32_t* bins, int blocks) {
  uint32_t total = 0;
  for (int block = 0; block < blocks; ++block) total += partial[block][threadIdx.x];
  bins[threadIdx.x] = total;
}

void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
  const int blocks = std::min<size_t>(n / (8 * block_size) + 1, most_blocks);
  count_blocks<<<blocks, block_size>>>(in, n);
  add_blocks<<<1, 256>>>(bins, blocks);
}
