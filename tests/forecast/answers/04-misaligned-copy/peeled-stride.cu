// Peels bytes up to a boundary, then a grid sized by the multiprocessor count strides over vectors.
// Pointers that differ in alignment are all head.
#include <algorithm>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int blocks_per_sm = 8;
constexpr int width = 16;
constexpr int boundary = 16;

struct alignas(width) Vector {
  uint32_t word[width / 4];
};

__global__ void copy_peeled(const uint8_t* __restrict__ in, uint8_t* __restrict__ out, size_t head,
                            size_t n) {
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  const size_t vectors = (n - head) / width;
  for (size_t i = thread; i < head; i += stride) out[i] = in[i];
  for (size_t i = thread; i < vectors; i += stride) {
    reinterpret_cast<Vector*>(out + head)[i] = reinterpret_cast<const Vector*>(in + head)[i];
  }
  for (size_t i = head + vectors * width + thread; i < n; i += stride) out[i] = in[i];
}

void copy_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  if (n == 0) return;
  const uintptr_t from = reinterpret_cast<uintptr_t>(in), to = reinterpret_cast<uintptr_t>(out);
  size_t head = -to % boundary;
  if (head > n || from % width != to % width) head = n;
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  const size_t needed = n / (block_size * width) + 1;
  const size_t most = sms * blocks_per_sm;
  copy_peeled<<<std::min(needed, most), block_size>>>(in, out, head, n);
}
