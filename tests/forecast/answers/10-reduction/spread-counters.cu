// A block adds one tile, of `loads` uint2 for each thread, each behind its own test. Its atomic
// goes to one of `slots` counters, which a second kernel adds up and clears for the next call.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int loads = 8;
constexpr int slots = 32;

__device__ uint32_t counters[slots] = {};

__global__ void add_tiles(const uint32_t* in, size_t n) {
  __shared__ uint32_t warp_sums[block_size / 32];
  uint32_t mine = 0;
#pragma unroll
  for (int k = 0; k < loads; ++k) {
    const size_t i = (size_t(blockIdx.x) * loads + k) * block_size + threadIdx.x;
    if (i < n / 2) {
      const uint2 pair = reinterpret_cast<const uint2*>(in)[i];
      mine += pair.x + pair.y;
    }
  }
  for (int d = 16; d > 0; d /= 2) mine += __shfl_down_sync(0xffffffff, mine, d);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = mine;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int w = 1; w < block_size / 32; ++w) mine += warp_sums[w];
    atomicAdd(&counters[blockIdx.x % slots], mine);
  }
}

__global__ void finish(const uint32_t* in, uint32_t* total, size_t n) {
  uint32_t result = n % 2 == 1 ? in[n - 1] : 0;
  for (int s = 0; s < slots; ++s) {
    result += counters[s];
    counters[s] = 0;
  }
  *total = result;
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  const unsigned blocks = (n / 2 + block_size * loads - 1) / (block_size * loads);
  if (blocks > 0) add_tiles<<<blocks, block_size>>>(in, n);
  finish<<<1, 1>>>(in, total, n);
}
