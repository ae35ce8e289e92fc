// Each thread adds `loads` vectors of `width` words, shuffles add the warp, and each warp makes one
// atomic. The launch asks for `spare_kib` of shared memory that it does not use.

#include "task.hpp"

constexpr int block_size = 256;
constexpr int width = 4;
constexpr int loads = 8;
constexpr int spare_kib = 0;

constexpr int tile = block_size * width * loads;

struct alignas(4 * width) Words {
  uint32_t at[width];
};

__global__ void sum_warps(const uint32_t* in, uint32_t* total, size_t n) {
  const size_t first = size_t{blockIdx.x} * tile;
  uint32_t own = 0;
  if (first + tile <= n) {
#pragma unroll
    for (int k = 0; k < loads; ++k) {
      const Words words = reinterpret_cast<const Words*>(in + first)[k * block_size + threadIdx.x];
      for (const uint32_t word : words.at) own += word;
    }
  } else {
    for (size_t i = first + threadIdx.x; i < n; i += block_size) own += in[i];
  }
  for (int mask = 16; mask > 0; mask /= 2) own += __shfl_xor_sync(0xffffffff, own, mask);
  if (threadIdx.x % 32 == 0) atomicAdd(total, own);
}

void sum(const uint32_t* in, uint32_t* total, size_t n) {
  cudaMemsetAsync(total, 0, sizeof(uint32_t));
  if (n > 0) sum_warps<<<(n + tile - 1) / tile, block_size, spare_kib * 1024>>>(in, total, n);
}
