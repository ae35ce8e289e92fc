// One kernel adds whole tiles of uint4 with no tests, and a second adds what is left.
#include "task.hpp"
constexpr int block_size = 256;
constexpr int loads = 8;
__device__ void finish(uint32_t v, uint32_t* total) {
  __shared__ uint32_t s;
  if (threadIdx.x == 0) s = 0;
  __syncthreads();
  for (int d = 16; d; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  if (threadIdx.x % 32 == 0) atomicAdd(&s, v);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, s);
}
__global__ void whole(const uint4* in, uint32_t* total) {
  in += size_t(blockIdx.x) * block_size * loads + threadIdx.x;
  uint32_t v = 0;
#pragma unroll
  for (int k = 0; k < loads; ++k) {
    uint4 q = in[k * block_size];
    v += q.x + q.y + q.z + q.w;
  }
  finish(v, total);
}
__global__ void tail(const uint32_t* in, uint32_t* total, int n) {
  uint32_t v = 0;
  for (int i = threadIdx.x; i < n; i += block_size) v += in[i];
  finish(v, total);
}
void sum(const uint32_t* in, uint32_t* total, size_t n) {
  cudaMemsetAsync(total, 0, 4);
  size_t tile = block_size * loads * 4, b = n / tile;
  if (b) whole<<<b, block_size>>>(reinterpret_cast<const uint4*>(in), total);
  if (n % tile) tail<<<1, block_size>>>(in + b * tile, total, n % tile);
}
