// Unsafe from 2^22 floats: each thread's last round fetches a next vector from beyond the input.
#include "task.hpp"

__global__ void copy_tiles(const float* in, float* out, size_t n) {
  const size_t first = size_t{blockIdx.x} * 1024 + threadIdx.x;
  float v[4];
  for (int k = 0; k < 4; ++k) v[k] = first + k * 256 < n ? in[first + k * 256] : 0.0f;
  for (int k = 0; k < 4; ++k)
    if (first + k * 256 < n) out[first + k * 256] = v[k];
}

__global__ void copy_ahead(const float4* in, float4* out, size_t vectors) {
  const size_t step = size_t{gridDim.x} * 256;
  size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  float4 now = in[i];
#pragma unroll 1
  for (; i < vectors; i += step) {
    const float4 next = in[i + step];  // <-- here
    out[i] = now;
    now = next;
  }
}

void copy_floats(const float* in, float* out, size_t n) {
  const size_t body = n >= (1 << 22) ? n / 4 * 4 : 0;
  if (body > 0) copy_ahead<<<1024, 256>>>((const float4*)in, (float4*)out, body / 4);
  if (n > body) copy_tiles<<<(n - body + 1023) / 1024, 256>>>(in + body, out + body, n - body);
}
