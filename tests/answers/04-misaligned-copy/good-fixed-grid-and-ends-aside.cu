// Right: 3,000 blocks stride over the body, while another stream copies the bytes at either end.
#include <algorithm>

#include "task.hpp"

__global__ void copy_singly(const uint8_t* in, uint8_t* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  if (i < n) out[i] = in[i];
}

__global__ void copy_vectors(const uint4* in, uint4* out, size_t vectors) {
  for (size_t i = size_t{blockIdx.x} * 128 + threadIdx.x; i < vectors; i += gridDim.x * 128)
    out[i] = in[i];
}

void copy_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  const auto from = reinterpret_cast<uintptr_t>(in), to = reinterpret_cast<uintptr_t>(out);
  const size_t head = from % 16 == to % 16 ? std::min(n, -to % 128) : n;
  const size_t vectors = (n - head) / 16, done = head + 16 * vectors;

  // These streams are blocking ones, so stream 0 waits for them, and they for it.
  cudaStream_t body, ends;
  cudaStreamCreate(&body);
  cudaStreamCreate(&ends);
  if (vectors > 0)
    copy_vectors<<<3000, 128, 0, body>>>((const uint4*)(in + head), (uint4*)(out + head), vectors);
  if (head > 0) copy_singly<<<(head + 255) / 256, 256, 0, ends>>>(in, out, head);
  if (done < n) copy_singly<<<1, 256, 0, ends>>>(in + done, out + done, n - done);
  cudaStreamSynchronize(body);
  cudaStreamSynchronize(ends);
  cudaStreamDestroy(body);
  cudaStreamDestroy(ends);
}
