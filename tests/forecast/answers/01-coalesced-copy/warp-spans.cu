// Each warp walks along its own span of float2s, and loads the next before it stores the last. A
// lane may take several neighbours in turn. One thread copies an odd float at the end.
#include "task.hpp"

constexpr int block_size = 128;
constexpr int steps = 8;
constexpr int neighbours = 1;

constexpr int lane_pairs = steps * neighbours;

__global__ void copy_spans(const float* in, float* out, int n) {
  const float2* from = reinterpret_cast<const float2*>(in);
  float2* to = reinterpret_cast<float2*>(out);
  const int thread = blockIdx.x * block_size + threadIdx.x;
  if (thread == 0 && n % 2 == 1) out[n - 1] = in[n - 1];
  const int first = thread / 32 * 32 * lane_pairs + thread % 32 * neighbours;
  if (first >= n / 2) return;
  int at = first;
  float2 held = from[at];
  for (int k = 1; k < lane_pairs; ++k) {
    const int next = first + k / neighbours * 32 * neighbours + k % neighbours;
    if (next >= n / 2) break;
    const float2 loaded = from[next];
    to[at] = held;
    held = loaded;
    at = next;
  }
  to[at] = held;
}

void copy_floats(const float* in, float* out, size_t n) {
  if (n == 0) return;
  const size_t tile = 2 * block_size * lane_pairs;
  const unsigned blocks = (n + tile - 1) / tile;
  copy_spans<<<blocks, block_size>>>(in, out, static_cast<int>(n));
}
