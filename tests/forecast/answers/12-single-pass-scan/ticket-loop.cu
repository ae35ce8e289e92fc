// One pass by a capped grid, whose blocks take tickets until the tiles run out. A warp scans
// `rows` rows of uint2, and the first warp looks back over states of 64 bits.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int rows = 16;
constexpr int max_blocks = 528;
constexpr int tile_size = block_size * rows * 2;
using State = unsigned long long;
constexpr State aggregate = 1ull << 32, prefix = 2ull << 32;

__device__ uint32_t warp_scan(uint32_t value, int lane) {
  for (int d = 1; d < 32; d *= 2) {
    const uint32_t below = __shfl_up_sync(0xffffffff, value, d);
    if (lane >= d) value += below;
  }
  return value;
}

__global__ void scan_tiles(const uint32_t* in, uint32_t* out, unsigned n, unsigned* ticket,
                           State* states) {
  __shared__ uint32_t taken, sums[32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  while (true) {
    if (threadIdx.x == 0) taken = atomicAdd(ticket, 1u);
    __syncthreads();
    const int tile = taken;
    if (unsigned(tile) * tile_size >= n) return;
    const unsigned first = tile * tile_size + warp * rows * 64 + lane * 2;
    uint2 v[rows];
#pragma unroll
    for (int k = 0; k < rows; ++k) {  // The array's last element is in no sum.
      const unsigned i = first + k * 64;
      v[k] = i + 1 < n ? *reinterpret_cast<const uint2*>(in + i) : make_uint2(0, 0);
    }
    uint32_t carry = 0;
#pragma unroll
    for (int k = 0; k < rows; ++k) {
      const uint32_t upto = carry + warp_scan(v[k].x + v[k].y, lane);
      v[k] = make_uint2(upto - v[k].x - v[k].y, upto - v[k].y);
      carry = __shfl_sync(0xffffffff, upto, 31);
    }
    if (lane == 0) sums[warp] = carry;
    __syncthreads();
    if (warp == 0) {
      const uint32_t own = lane < block_size / 32 ? sums[lane] : 0, upto = warp_scan(own, lane);
      if (lane == 31) atomicExch(&states[tile], aggregate | upto);
      uint32_t before = 0;
      for (int t = tile - 1 - lane, found = 0; found == 0; t -= 32) {
        State state = t < 0 ? prefix : 0;
        while (state == 0) state = static_cast<volatile State*>(states)[t];
        found = __ffs(__ballot_sync(0xffffffff, state >= prefix));
        before += __shfl_sync(0xffffffff, warp_scan(uint32_t(state), lane), found ? found - 1 : 31);
      }
      if (lane == 31) atomicExch(&states[tile], prefix | (before + upto));
      sums[lane] = before + upto - own;
    }
    __syncthreads();
    const uint32_t offset = sums[warp];
#pragma unroll
    for (int k = 0; k < rows; ++k) {
      const unsigned i = first + k * 64;
      if (i + 1 < n)
        *reinterpret_cast<uint2*>(out + i) = make_uint2(v[k].x + offset, v[k].y + offset);
      if (i + 1 == n) out[i] = v[k].x + offset;
    }
  }
}

void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch) {
  if (n == 0) return;
  const unsigned tiles = (n + tile_size - 1) / tile_size;
  const unsigned blocks = tiles < max_blocks ? tiles : max_blocks;
  cudaMemsetAsync(scratch, 0, (16 + tiles) * sizeof(State));
  scan_tiles<<<blocks, block_size>>>(in, out, n, static_cast<unsigned*>(scratch),
                                     static_cast<State*>(scratch) + 16);
}
