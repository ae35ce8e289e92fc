// Zero is taken for positive.
// expect: correct wrong-output

#include "task.hpp"

constexpr unsigned block_size = 256;

__global__ void keep_positives(const int32_t* in, int32_t* out, uint32_t* count, size_t n) {
  const size_t i = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (i >= n) return;
  const int32_t value = in[i];
  if (value >= 0) out[atomicAdd(count, 1)] = value;  // <-- here
}

void compact(const int32_t* in, int32_t* out, uint32_t* count, size_t n) {
  cudaMemsetAsync(count, 0, sizeof(uint32_t));
  if (n == 0) return;
  keep_positives<<<(n + block_size - 1) / block_size, block_size>>>(in, out, count, n);
}
