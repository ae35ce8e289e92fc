// A capped grid adds batches of words; a shared tree runs down to one warp, which shuffles.
#include <algorithm>

#include "task.hpp"
constexpr int block_size = 256;
constexpr int batch = 4;
constexpr int blocks = 1024;
__global__ void add(const uint32_t* in, uint32_t* total, size_t n) {
  __shared__ uint32_t s[block_size];
  int t = threadIdx.x;
  size_t step = size_t(gridDim.x) * block_size, i = size_t(blockIdx.x) * block_size + t;
  uint32_t v = 0;
  for (; i + (batch - 1) * step < n; i += batch * step)
    for (int k = 0; k < batch; ++k) v += in[i + k * step];
  for (; i < n; i += step) v += in[i];
  s[t] = v;
  __syncthreads();
  for (int d = block_size / 2; d >= 32; d /= 2) {
    if (t < d) s[t] += s[t + d];
    __syncthreads();
  }
  if (t < 32) {
    v = s[t];
    for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
    if (t == 0) atomicAdd(total, v);
  }
}
void sum(const uint32_t* in, uint32_t* total, size_t n) {
  cudaMemsetAsync(total, 0, 4);
  size_t b = (n + block_size * batch - 1) / (block_size * batch);
  if (n) add<<<std::min<size_t>(b, blocks), block_size>>>(in, total, n);
}
