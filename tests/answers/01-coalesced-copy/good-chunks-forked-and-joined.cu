// Right: chunks go round three non-blocking streams, which events fork from and join to stream 0.
#include <algorithm>

#include "task.hpp"

__global__ void copy_tiles(const float* in, float* out, size_t n) {
  const size_t first = size_t{blockIdx.x} * 1024 + threadIdx.x;
  float v[4];
  for (int k = 0; k < 4; ++k) v[k] = first + k * 256 < n ? in[first + k * 256] : 0.0f;
  for (int k = 0; k < 4; ++k)
    if (first + k * 256 < n) out[first + k * 256] = v[k];
}

void copy_floats(const float* in, float* out, size_t n) {
  const size_t chunk = (n / 7 / 1024 + 16) * 1024;
  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaEventRecord(event, 0);
  cudaStream_t streams[3];
  for (cudaStream_t& stream : streams) {
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaStreamWaitEvent(stream, event);
  }
  for (size_t first = 0; first < n; first += chunk) {
    const size_t count = std::min(chunk, n - first);
    copy_tiles<<<(count + 1023) / 1024, 256, 0, streams[first / chunk % 3]>>>(in + first,
                                                                              out + first, count);
  }
  // A wait keeps the record that it saw, so one event serves for all.
  for (cudaStream_t stream : streams) {
    cudaEventRecord(event, stream);
    cudaStreamWaitEvent(0, event);
    cudaStreamDestroy(stream);
  }
  cudaEventDestroy(event);
}
