// Where both of a pair are kept, the first is written twice. The count is right, and all that is
// written is a positive element of the input.
// expect: correct wrong-output

#include "task.hpp"

constexpr unsigned block_size = 256;

__global__ void keep_positives(const int32_t* in, int32_t* out, uint32_t* count, size_t n) {
  const size_t i = 2 * (size_t{blockIdx.x} * block_size + threadIdx.x);
  if (i >= n) return;
  const int32_t first = in[i], second = i + 1 < n ? in[i + 1] : 0;
  if (first > 0 && second > 0) {
    const uint32_t slot = atomicAdd(count, 2);
    out[slot] = first;
    out[slot + 1] = first;  // <-- here
  } else if (first > 0 || second > 0) {
    out[atomicAdd(count, 1)] = max(first, second);
  }
}

void compact(const int32_t* in, int32_t* out, uint32_t* count, size_t n) {
  cudaMemsetAsync(count, 0, sizeof(uint32_t));
  if (n == 0) return;
  const size_t pairs = (n + 1) / 2;
  keep_positives<<<(pairs + block_size - 1) / block_size, block_size>>>(in, out, count, n);
}
