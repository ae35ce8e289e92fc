// Several threads share a column. Each counts a slice of its rows in private, interleaved counters,
// and after a barrier the first adds them up. With fewer counters, the block makes several passes.
#include "task.hpp"

constexpr int width = 64;
constexpr int slices = 2;
constexpr int batch = 8;
constexpr int counters = 32;

__global__ void modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  __shared__ uint32_t counts[counters][slices][width];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const size_t c = size_t{blockIdx.x} * width + x;
  const size_t end = c < columns ? rows * (y + 1) / slices : 0;
  uint32_t mode = 0;
  uint32_t best = 0;
  for (uint32_t low = 0; low < 32; low += counters) {
    for (int v = 0; v < counters; ++v) counts[v][y][x] = 0;
    for (size_t r = rows * y / slices; r < end; r += batch) {
      uint32_t value[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) value[k] = r + k < end ? in[(r + k) * columns + c] : 32;
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        if (value[k] - low < counters) ++counts[value[k] - low][y][x];
      }
    }
    __syncthreads();
    for (int v = 0; y == 0 && v < counters; ++v) {
      uint32_t total = 0;
      for (int s = 0; s < slices; ++s) total += counts[v][s][x];
      if (total > best) {
        best = total;
        mode = low + v;
      }
    }
    __syncthreads();
  }
  if (y == 0 && c < columns) out[c] = mode;
}

void column_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  if (columns == 0) return;
  const unsigned blocks = (columns + width - 1) / width;
  const dim3 block(width, slices);
  modes<<<blocks, block>>>(in, out, rows, columns);
}
