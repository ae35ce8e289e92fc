// Each value goes to the place given by how many are smaller. Equal values all take the first of
// their places, so the others keep what they held.
// expect: correct wrong-output

#include "task.hpp"

constexpr unsigned block_size = 256;

__global__ void copy(const double* from, double* to, size_t n) {
  const size_t i = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (i < n) to[i] = from[i];
}

__global__ void place_by_rank(const double* unsorted, double* values, size_t n) {
  const size_t i = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (i >= n) return;
  const double value = unsorted[i];
  size_t rank = 0;
  for (size_t other = 0; other < n; ++other) rank += unsorted[other] < value;
  values[rank] = value;  // <-- here
}

void sort(double* values, size_t n) {
  if (n == 0) return;
  const unsigned blocks = (n + block_size - 1) / block_size;
  double* unsorted = nullptr;
  cudaMalloc(&unsorted, n * sizeof(double));
  copy<<<blocks, block_size>>>(values, unsorted, n);
  place_by_rank<<<blocks, block_size>>>(unsorted, values, n);  // <-- here
  cudaFree(unsorted);
}
