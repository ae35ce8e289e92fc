// One pass, in which a thread keeps `vectors` neighbouring uint4 in registers. A tile's flag is
// apart from its two sums, with fences between them, and the first warp looks back.
#include "task.hpp"

constexpr int block_size = 512;
constexpr int vectors = 2;
constexpr int items = vectors * 4, tile_size = block_size * items;

__device__ uint32_t warp_scan(uint32_t value, int lane) {
  for (int d = 1; d < 32; d *= 2) {
    const uint32_t below = __shfl_up_sync(0xffffffff, value, d);
    if (lane >= d) value += below;
  }
  return value;
}

// A tile has three words: a flag, then its own total (flag 1), then the total up to it (flag 2).
__device__ void publish(volatile uint32_t* state, uint32_t flag, uint32_t value) {
  state[flag] = value;
  __threadfence();
  state[0] = flag;
}

__global__ void scan_tile(const uint32_t* in, uint32_t* out, size_t n, uint32_t* ticket,
                          volatile uint32_t* states) {
  __shared__ uint32_t taken, sums[32];
  if (threadIdx.x == 0) taken = atomicAdd(ticket, 1u);
  __syncthreads();
  const int tile = taken, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const size_t first = size_t(tile) * tile_size + threadIdx.x * items;
  const bool whole = first + items <= n;
  uint4 v[vectors];
  uint32_t mine = 0;
  if (whole) {
    for (int k = 0; k < vectors; ++k) v[k] = reinterpret_cast<const uint4*>(in + first)[k];
    for (int k = 0; k < vectors; ++k) mine += v[k].x + v[k].y + v[k].z + v[k].w;
  }  // A partial run is the last one, so nobody needs its sum.
  const uint32_t inclusive = warp_scan(mine, lane);
  if (lane == 31) sums[warp] = inclusive;
  __syncthreads();
  if (warp == 0) {
    const uint32_t own = lane < block_size / 32 ? sums[lane] : 0, upto = warp_scan(own, lane);
    if (lane == 31) publish(states + 3 * tile, 1, upto);
    __syncwarp();
    uint32_t before = 0;
    for (int t = tile - 1 - lane, found = 0; found == 0; t -= 32) {
      uint32_t flag = 2, value = 0;
      if (t >= 0) {
        while ((flag = states[3 * t]) == 0) {
        }
        __threadfence();
        value = states[3 * t + flag];
      }
      found = __ffs(__ballot_sync(0xffffffff, flag == 2));
      before += __shfl_sync(0xffffffff, warp_scan(value, lane), found ? found - 1 : 31);
    }
    if (lane == 31) publish(states + 3 * tile, 2, before + upto);
    sums[lane] = before + upto - own;
  }
  __syncthreads();
  uint32_t s = sums[warp] + inclusive - mine;
  if (whole) {
    for (int k = 0; k < vectors; ++k) {
      const uint32_t a = s + v[k].x, b = a + v[k].y, c = b + v[k].z;
      reinterpret_cast<uint4*>(out + first)[k] = make_uint4(s, a, b, c);
      s = c + v[k].w;
    }
  } else {
    for (size_t i = first; i < n; s += in[i++]) out[i] = s;
  }
}

void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch) {
  if (n == 0) return;
  const unsigned tiles = (n + tile_size - 1) / tile_size;
  uint32_t* words = static_cast<uint32_t*>(scratch);
  cudaMemsetAsync(words, 0, (32 + 3 * tiles) * sizeof(uint32_t));
  scan_tile<<<tiles, block_size>>>(in, out, n, words, words + 32);
}
