// A capped grid loops over float4s, and a second kernel copies the last few floats.
#include <algorithm>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int max_blocks = 4096;

__global__ void body(const float4* in, float4* out, size_t n) {
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n;
       i += size_t{gridDim.x} * blockDim.x)
    out[i] = in[i];
}
__global__ void tail(const float* in, float* out) {
  out[threadIdx.x] = in[threadIdx.x];
}
void copy_floats(const float* in, float* out, size_t n) {
  size_t v = n / 4, b = (v + block_size - 1) / block_size;
  if (v) body<<<std::min<size_t>(b, max_blocks), block_size>>>((const float4*)in, (float4*)out, v);
  if (n % 4) tail<<<1, n % 4>>>(in + 4 * v, out + 4 * v);
}
