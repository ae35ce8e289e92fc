// A capped grid strides over uchar4, and its first block counts the last bytes.
#include <algorithm>

#include "task.hpp"
constexpr int block_size = 512;
constexpr int blocks = 528;
constexpr int batch = 4;
constexpr int copies = 32;
__global__ void count(const uint8_t* in, uint32_t* bins, size_t n) {
  __shared__ uint32_t s[256][copies];
  int t = threadIdx.x, lane = t % copies;
  for (int i = t; i < 256 * copies; i += block_size) s[i / copies][i % copies] = 0;
  __syncthreads();
  const uchar4* p = reinterpret_cast<const uchar4*>(in);
  auto add = [&](uchar4 q) {
    atomicAdd(&s[q.x][lane], 1u);
    atomicAdd(&s[q.y][lane], 1u);
    atomicAdd(&s[q.z][lane], 1u);
    atomicAdd(&s[q.w][lane], 1u);
  };
  size_t m = n / 4, step = size_t(gridDim.x) * block_size, i = size_t(blockIdx.x) * block_size + t;
  for (; i + (batch - 1) * step < m; i += batch * step) {
    uchar4 q[batch];
    for (int k = 0; k < batch; ++k) q[k] = p[i + k * step];
    for (int k = 0; k < batch; ++k) add(q[k]);
  }
  for (; i < m; i += step) add(p[i]);
  if (blockIdx.x == 0 && m * 4 + t < n) atomicAdd(&s[in[m * 4 + t]][lane], 1u);
  __syncthreads();
  if (t < 256) {
    uint32_t v = 0;
    for (int k = 0; k < copies; ++k) v += s[t][(k + t) % copies];
    atomicAdd(&bins[t], v);
  }
}
void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
  cudaMemsetAsync(bins, 0, 1024);
  size_t b = (n + 32767) / 32768;
  if (n) count<<<std::min<size_t>(b, blocks), block_size>>>(in, bins, n);
}
