// Wrong from 2^20 floats: four streams copy n / 4 each, and nobody copies the last n % 4.
#include "task.hpp"

__global__ void copy_tiles(const float* in, float* out, size_t n) {
  const size_t first = size_t{blockIdx.x} * 1024 + threadIdx.x;
  float v[4];
  for (int k = 0; k < 4; ++k) v[k] = first + k * 256 < n ? in[first + k * 256] : 0.0f;
  for (int k = 0; k < 4; ++k)
    if (first + k * 256 < n) out[first + k * 256] = v[k];
}

void copy_floats(const float* in, float* out, size_t n) {
  if (n < (1 << 20)) {
    copy_tiles<<<n / 1024 + 1, 256>>>(in, out, n);
    return;
  }
  const size_t part = n / 4;  // <-- here
  for (int s = 0; s < 4; ++s) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    copy_tiles<<<(part + 1023) / 1024, 256, 0, stream>>>(in + s * part, out + s * part, part);
    cudaStreamDestroy(stream);
  }
  cudaDeviceSynchronize();
}
