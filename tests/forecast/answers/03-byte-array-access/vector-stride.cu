// A grid-stride loop over vectors of bytes, which are subtracted singly in registers. Only a
// vector's last byte goes through shared memory.
#include <algorithm>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int width = 16;
constexpr int blocks_per_sm = 8;

struct alignas(width) Vector {
  uint8_t byte[width];
};

__global__ void delta_vectors(const uint8_t* in, uint8_t* out, size_t vectors) {
  __shared__ uint8_t last[block_size + 1];
  const size_t stride = size_t{gridDim.x} * block_size;
  for (size_t first = size_t{blockIdx.x} * block_size; first < vectors; first += stride) {
    const size_t i = first + threadIdx.x;
    Vector mine = {};
    if (i < vectors) mine = reinterpret_cast<const Vector*>(in)[i];
    if (threadIdx.x == 0) last[0] = first == 0 ? 0 : in[first * width - 1];
    last[threadIdx.x + 1] = mine.byte[width - 1];
    __syncthreads();
    Vector deltas;
    deltas.byte[0] = mine.byte[0] - last[threadIdx.x];
    for (int b = 1; b < width; ++b) deltas.byte[b] = mine.byte[b] - mine.byte[b - 1];
    if (i < vectors) reinterpret_cast<Vector*>(out)[i] = deltas;
    __syncthreads();
  }
}

__global__ void delta_tail(const uint8_t* in, uint8_t* out, size_t first) {
  const size_t i = first + threadIdx.x;
  out[i] = in[i] - (i == 0 ? 0 : in[i - 1]);
}

void delta_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  const size_t vectors = n / width;
  const size_t needed = (vectors + block_size - 1) / block_size;
  const size_t most = sms * blocks_per_sm;
  if (needed > 0) delta_vectors<<<std::min(needed, most), block_size>>>(in, out, vectors);
  if (n % width > 0) delta_tail<<<1, n % width>>>(in, out, vectors * width);
}
