// Two bins share a word of shared memory, 16 bits each, with `copies` copies for the lanes. A block
// counts one tile of `loads` uint2 for each thread, too few bytes to overflow a counter.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int loads = 32;
constexpr int copies = 32;
static_assert(block_size / copies * (loads * 8 + 1) < 65536, "a counter could overflow");

__device__ void count(uint32_t* mine, uint32_t value) {
  atomicAdd(&mine[value / 2 * copies], 1u << (value % 2 * 16));
}

__global__ void count_tile(const uint8_t* in, uint32_t* bins, size_t n) {
  __shared__ uint32_t pairs[128 * copies];
  for (int i = threadIdx.x; i < 128 * copies; i += block_size) pairs[i] = 0;
  __syncthreads();
  uint32_t* mine = pairs + threadIdx.x % copies;
  for (int k = 0; k < loads; ++k) {
    const size_t i = (size_t(blockIdx.x) * loads + k) * block_size + threadIdx.x;
    if (i >= n / 8) break;
    const uint2 words = reinterpret_cast<const uint2*>(in)[i];
    for (int shift = 0; shift < 32; shift += 8) {
      count(mine, (words.x >> shift) & 255);
      count(mine, (words.y >> shift) & 255);
    }
  }
  if (blockIdx.x == 0 && threadIdx.x < n % 8) count(mine, in[n / 8 * 8 + threadIdx.x]);
  __syncthreads();
  for (int p = threadIdx.x; p < 128; p += block_size) {
    uint32_t even = 0, odd = 0;
    for (int k = 0; k < copies; ++k) {
      const uint32_t pair = pairs[p * copies + (k + p) % copies];
      even += pair & 0xffff;
      odd += pair >> 16;
    }
    atomicAdd(&bins[2 * p], even);
    atomicAdd(&bins[2 * p + 1], odd);
  }
}

void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
  cudaMemsetAsync(bins, 0, 256 * sizeof(uint32_t));
  if (n == 0) return;
  const unsigned blocks = (n - 1) / (block_size * loads * 8) + 1;
  count_tile<<<blocks, block_size>>>(in, bins, n);
}
