// A beginner's scan: one thread looks back, a tile at a time, and polls with atomics.
#include "task.hpp"
constexpr int block_size = 256, items = 4;
// state: high word 0 = nothing, 1 = tile's own sum, 2 = inclusive prefix; low word = value
__global__ void scan_tiles(const uint32_t* in, uint32_t* out, size_t n, unsigned* ticket,
                           unsigned long long* state) {
  __shared__ uint32_t sums[block_size];
  __shared__ uint32_t tile, before;
  int thread = threadIdx.x;
  if (thread == 0) tile = atomicAdd(ticket, 1);
  __syncthreads();
  size_t i = ((size_t)tile * block_size + thread) * items;
  uint32_t own[items], total = 0;
  if (i + items <= n) {
    uint4 four = *(const uint4*)(in + i);
    own[0] = four.x;
    own[1] = four.y;
    own[2] = four.z;
    own[3] = four.w;
  } else {
    for (int k = 0; k < items; k++) own[k] = i + k < n ? in[i + k] : 0;
  }
  for (int k = 0; k < items; k++) total += own[k];
  sums[thread] = total;
  __syncthreads();
  for (int distance = 1; distance < block_size; distance *= 2) {
    uint32_t more = thread >= distance ? sums[thread - distance] : 0;
    __syncthreads();
    sums[thread] += more;
    __syncthreads();
  }
  if (thread == 0) {
    uint32_t mine = sums[block_size - 1], sum = 0;
    atomicExch(&state[tile], (1ull << 32) | mine);
    for (int earlier = (int)tile - 1; earlier >= 0; earlier--) {
      unsigned long long word;
      do {
        word = atomicAdd(&state[earlier], 0ull);
      } while ((word >> 32) == 0);
      sum += (uint32_t)word;
      if ((word >> 32) == 2) break;
    }
    atomicExch(&state[tile], (2ull << 32) | (uint32_t)(sum + mine));
    before = sum;
  }
  __syncthreads();
  uint32_t run = before + sums[thread] - total;
  if (i + items <= n) {
    *(uint4*)(out + i) =
        make_uint4(run, run + own[0], run + own[0] + own[1], run + own[0] + own[1] + own[2]);
    return;
  }
  for (int k = 0; k < items; k++) {
    if (i + k < n) out[i + k] = run;
    run += own[k];
  }
}
void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch) {
  if (n == 0) return;
  size_t tiles = (n + block_size * items - 1) / (block_size * items);
  cudaMemset(scratch, 0, 8 + tiles * 8);
  scan_tiles<<<tiles, block_size>>>(in, out, n, (unsigned*)scratch,
                                    (unsigned long long*)scratch + 1);
}
