// Each block of a capped grid walks its own span, and a thread fetches its next `batch` words
// before it counts the present ones. The shared bins have `copies` columns and `padding` spare.
#include "task.hpp"

constexpr int block_size = 512;
constexpr int max_blocks = 512;
constexpr int batch = 4;
constexpr int copies = 32;
constexpr int padding = 0;
constexpr int step = block_size * batch;

__device__ void fetch(uint32_t* to, const uint32_t* words, unsigned i, unsigned end) {
  for (int k = 0; k < batch; ++k) to[k] = i + k * block_size < end ? words[i + k * block_size] : 0;
}

__global__ void count_span(const uint8_t* in, uint32_t* bins, unsigned n, unsigned span) {
  __shared__ uint32_t counts[256][copies + padding];
  for (int i = threadIdx.x; i < 256 * copies; i += block_size) counts[i / copies][i % copies] = 0;
  __syncthreads();
  const uint32_t* words = reinterpret_cast<const uint32_t*>(in);
  const unsigned begin = blockIdx.x * span, end = begin + span < n / 4 ? begin + span : n / 4;
  const int copy = threadIdx.x % copies;
  uint32_t now[batch], next[batch];
  fetch(next, words, begin + threadIdx.x, end);
  for (unsigned i = begin + threadIdx.x; i < end; i += step) {
    for (int k = 0; k < batch; ++k) now[k] = next[k];
    fetch(next, words, i + step, end);
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      if (i + k * block_size >= end) continue;
      for (int shift = 0; shift < 32; shift += 8)
        atomicAdd(&counts[(now[k] >> shift) & 255][copy], 1u);
    }
  }
  if (blockIdx.x == 0 && threadIdx.x < n % 4)
    atomicAdd(&counts[in[n / 4 * 4 + threadIdx.x]][copy], 1u);
  __syncthreads();
  for (int b = threadIdx.x; b < 256; b += block_size) {
    uint32_t total = 0;
    for (int k = 0; k < copies; ++k) total += counts[b][padding ? k : (k + b) % copies];
    if (total != 0) atomicAdd(&bins[b], total);
  }
}

void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
  cudaMemsetAsync(bins, 0, 256 * sizeof(uint32_t));
  if (n == 0) return;
  unsigned blocks = (n + 32767) / 32768;
  if (blocks > max_blocks) blocks = max_blocks;
  const unsigned span = (n / 4 + blocks * step - 1) / (blocks * step) * step;
  count_span<<<blocks, block_size>>>(in, bins, n, span);
}
