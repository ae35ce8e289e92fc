// A grid-stride loop in a grid sized by the multiprocessor count. Each load is followed by its
// store.
#include <algorithm>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int blocks_per_sm = 8;
constexpr int unroll = 1;

__global__ void copy_strided(const float* in, float* out, size_t n) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
#pragma unroll unroll
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) out[i] = in[i];
}

void copy_floats(const float* in, float* out, size_t n) {
  if (n == 0) return;
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  const size_t needed = (n + block_size - 1) / block_size;
  const size_t most = sms * blocks_per_sm;
  copy_strided<<<std::min(needed, most), block_size>>>(in, out, n);
}
