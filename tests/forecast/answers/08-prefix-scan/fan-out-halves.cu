// Sklansky's scan in shared memory: at each of nine levels, the upper half of every span adds the
// last element of the lower half. A block scans `segments` segments side by side.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int segments = 1;
constexpr int tile_size = segments * 512;

__global__ void scan_tile(const uint32_t* in, uint32_t* out, size_t n) {
  __shared__ uint32_t sums[tile_size];
  const size_t base = size_t(blockIdx.x) * tile_size;
#pragma unroll
  for (int k = 0; k < tile_size; k += block_size) {
    const unsigned i = k + threadIdx.x;
    sums[i] = base + i < n ? in[base + i] : 0;
  }
  __syncthreads();
#pragma unroll
  for (unsigned half = 1; half < 512; half *= 2) {
#pragma unroll
    for (int k = 0; k < tile_size / 2; k += block_size) {
      const unsigned t = k + threadIdx.x;
      const unsigned middle = t / half * 2 * half + half;
      sums[middle + t % half] += sums[middle - 1];
    }
    __syncthreads();
  }
#pragma unroll
  for (int k = 0; k < tile_size; k += block_size) {
    const unsigned i = k + threadIdx.x;
    if (base + i < n) out[base + i] = i % 512 == 0 ? 0 : sums[i - 1];
  }
}

void scan_segments(const uint32_t* in, uint32_t* out, size_t n) {
  if (n == 0) return;
  const unsigned blocks = (n + tile_size - 1) / tile_size;
  scan_tile<<<blocks, block_size>>>(in, out, n);
}
