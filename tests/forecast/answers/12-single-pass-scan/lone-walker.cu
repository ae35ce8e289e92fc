// Warps scan rows of uint4 in registers, and one thread walks back a tile at a time.
#include "task.hpp"
constexpr int block_size = 256;
constexpr int vectors = 8;
using State = unsigned long long;  // Status above (1 aggregate, 2 prefix), value below.
__device__ uint32_t warp_scan(uint32_t v) {
  for (int d = 1; d < 32; d *= 2) {
    uint32_t u = __shfl_up_sync(~0u, v, d);
    if (threadIdx.x % 32 >= d) v += u;
  }
  return v;
}
__device__ State wait_for(volatile State* p) {
  State s;
  do s = *p;
  while (s >> 32 == 0);
  return s;
}
constexpr int tile_size = block_size * vectors * 4;
__global__ void __launch_bounds__(block_size)
    one_pass(const uint32_t* in, uint32_t* out, size_t n, unsigned* ticket, State* state) {
  __shared__ uint32_t mine, before, sums[block_size / 32];
  int t = threadIdx.x, lane = t % 32, warp = t / 32;
  if (t == 0) mine = atomicAdd(ticket, 1u);
  __syncthreads();
  int tile = mine;
  size_t first = size_t(tile) * tile_size + warp * vectors * 128 + lane * 4;
  uint4 q[vectors];
  uint32_t start[vectors], run = 0;
#pragma unroll
  for (int k = 0; k < vectors; ++k) {
    size_t i = first + k * 128;
    if (i + 4 <= n)
      q[k] = *reinterpret_cast<const uint4*>(in + i);
    else
      q[k] = make_uint4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
  }
#pragma unroll
  for (int k = 0; k < vectors; ++k) {
    uint32_t own = q[k].x + q[k].y + q[k].z + q[k].w, v = warp_scan(own);
    start[k] = run + v - own;
    run += __shfl_sync(~0u, v, 31);
  }
  if (lane == 0) sums[warp] = run;
  __syncthreads();
  if (t == 0) {
    uint32_t total = 0, b = 0;
    for (int w = 0; w < block_size / 32; ++w) {
      uint32_t u = sums[w];
      sums[w] = total;
      total += u;
    }
    atomicExch(state + tile, 1ull << 32 | total);
    for (int p = tile - 1; p >= 0; --p) {
      State s = wait_for(state + p);
      b += uint32_t(s);
      if (s >> 32 == 2) break;
    }
    atomicExch(state + tile, 2ull << 32 | (b + total));
    before = b;
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < vectors; ++k) {
    size_t i = first + k * 128;
    uint32_t a = before + sums[warp] + start[k], b = a + q[k].x, c = b + q[k].y;
    if (i + 4 <= n)
      *reinterpret_cast<uint4*>(out + i) = make_uint4(a, b, c, c + q[k].z);
    else {
      if (i < n) out[i] = a;
      if (i + 1 < n) out[i + 1] = b;
      if (i + 2 < n) out[i + 2] = c;
    }
  }
}
void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch) {
  if (!n) return;
  size_t tiles = (n + tile_size - 1) / tile_size;
  cudaMemsetAsync(scratch, 0, (tiles + 1) * sizeof(State));
  one_pass<<<tiles, block_size>>>(in, out, n, static_cast<unsigned*>(scratch),
                                  static_cast<State*>(scratch) + 1);
}
