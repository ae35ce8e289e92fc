// `out` is right, but `count` gets the highest slot, which is one less than their number.
// expect: correct wrong-output

#include "task.hpp"

constexpr unsigned block_size = 256;

__device__ uint32_t next_slot;

__global__ void start() {
  next_slot = 0;
}

__global__ void keep_positives(const int32_t* in, int32_t* out, uint32_t* count, size_t n) {
  const size_t i = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (i >= n) return;
  const int32_t value = in[i];
  if (value <= 0) return;
  const uint32_t slot = atomicAdd(&next_slot, 1);
  out[slot] = value;
  atomicMax(count, slot);  // <-- here
}

void compact(const int32_t* in, int32_t* out, uint32_t* count, size_t n) {
  cudaMemsetAsync(count, 0, sizeof(uint32_t));
  if (n == 0) return;
  start<<<1, 1>>>();
  keep_positives<<<(n + block_size - 1) / block_size, block_size>>>(in, out, count, n);
}
