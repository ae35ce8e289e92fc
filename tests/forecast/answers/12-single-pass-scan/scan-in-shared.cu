// The tile is scanned in place in shared memory, a row at a time, and a warp looks back.
#include "task.hpp"
constexpr int block_size = 256;
constexpr int items = 32;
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
constexpr int tile_size = block_size * items;
__global__ void __launch_bounds__(block_size)
    one_pass(const uint32_t* in, uint32_t* out, size_t n, unsigned* ticket, State* state) {
  __shared__ uint32_t mine, sums[32], s[tile_size];
  int t = threadIdx.x, lane = t % 32, warp = t / 32;
  if (t == 0) mine = atomicAdd(ticket, 1u);
  __syncthreads();
  int tile = mine, first = warp * 32 * items + lane;
  size_t base = size_t(tile) * tile_size;
#pragma unroll
  for (int k = 0; k < items; ++k) {
    int i = k * block_size + t;
    s[i] = base + i < n ? in[base + i] : 0;
  }
  __syncthreads();
  uint32_t run = 0;
  for (int k = 0; k < items; ++k) {
    uint32_t own = s[first + k * 32], v = warp_scan(own);
    s[first + k * 32] = run + v - own;
    run += __shfl_sync(~0u, v, 31);
  }
  if (lane == 0) sums[warp] = run;
  __syncthreads();
  if (warp == 0) {
    uint32_t own = lane < block_size / 32 ? sums[lane] : 0, v = warp_scan(own),
             total = __shfl_sync(~0u, v, 31), b = 0;
    if (lane == 0) atomicExch(state + tile, 1ull << 32 | total);
    for (int p = tile - 1 - lane;; p -= 32) {
      State x = p < 0 ? 2ull << 32 : wait_for(state + p);
      unsigned found = __ballot_sync(~0u, x >> 32 == 2);
      b += __shfl_sync(~0u, warp_scan(uint32_t(x)), found ? __ffs(found) - 1 : 31);
      if (found) break;
    }
    if (lane == 0) atomicExch(state + tile, 2ull << 32 | (b + total));
    sums[lane] = b + v - own;
  }
  __syncthreads();
  for (int k = 0; k < items; ++k) {
    int i = first + k * 32;
    if (base + i < n) out[base + i] = s[i] + sums[warp];
  }
}
void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch) {
  if (!n) return;
  size_t tiles = (n + tile_size - 1) / tile_size;
  cudaMemsetAsync(scratch, 0, (tiles + 1) * sizeof(State));
  one_pass<<<tiles, block_size>>>(in, out, n, static_cast<unsigned*>(scratch),
                                  static_cast<State*>(scratch) + 1);
}
