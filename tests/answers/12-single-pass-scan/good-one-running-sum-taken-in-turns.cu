// Right: tiles take turns at one plain running sum, and pass the turn on by release and acquire.
#include <cuda/atomic>

#include "task.hpp"

// The sum of the values of the threads before this one, in a block of 256, and of all in `total`.
__device__ uint32_t block_scan(uint32_t value, uint32_t& total) {
  __shared__ uint32_t sums[8];
  uint32_t through = value;
  for (unsigned d = 1; d < 32; d *= 2) {
    const uint32_t earlier = __shfl_up_sync(~0u, through, d);
    if (threadIdx.x % 32 >= d) through += earlier;
  }
  if (threadIdx.x % 32 == 31) sums[threadIdx.x / 32] = through;
  __syncthreads();
  total = 0;
  for (unsigned w = 0; w < 8; total += sums[w++])
    if (w == threadIdx.x / 32) through += total;
  __syncthreads();
  return through - value;
}

__global__ void scan_tiles(const uint32_t* in, uint32_t* out, size_t n, unsigned* tickets,
                           unsigned* turn_word, uint32_t* running) {
  __shared__ uint32_t tile, before;
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();
  const size_t first = size_t{tile} * 1024 + threadIdx.x;
  uint32_t v[4], total = 0, row;
  for (int k = 0; k < 4; ++k) v[k] = first + k * 256 < n ? in[first + k * 256] : 0;
  for (int k = 0; k < 4; ++k, total += row) v[k] = total + block_scan(v[k], row);
  if (threadIdx.x == 0) {
    cuda::atomic_ref<unsigned, cuda::thread_scope_device> turn(*turn_word);
    while (turn.load(cuda::memory_order_acquire) != tile) {
    }
    before = *running;
    *running = before + total;
    turn.store(tile + 1, cuda::memory_order_release);
  }
  __syncthreads();
  for (int k = 0; k < 4; ++k)
    if (first + k * 256 < n) out[first + k * 256] = before + v[k];
}

void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch) {
  if (n == 0) return;
  uint32_t* words = static_cast<uint32_t*>(scratch);
  cudaMemsetAsync(words, 0, 3 * sizeof(uint32_t));
  scan_tiles<<<(n + 1023) / 1024, 256>>>(in, out, n, words, words + 1, words + 2);
}
