// A kernel for each step, with the exponentials kept in global memory between them. Every request
// is ideal, but the matrix is read four times and written twice.
// expect: efficient technique

#include <cfloat>

#include "task.hpp"

constexpr unsigned block_size = 256;
constexpr unsigned warps = block_size / 32;
constexpr unsigned all_lanes = 0xffffffff;

// Every thread gets the largest of the block's values.
__device__ float block_max(float value) {
  __shared__ float per_warp[warps];
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    value = fmaxf(value, __shfl_xor_sync(all_lanes, value, distance));
  }
  if (threadIdx.x % 32 == 0) per_warp[threadIdx.x / 32] = value;
  __syncthreads();
  for (const float part : per_warp) value = fmaxf(value, part);
  return value;
}

// Every thread gets the sum of the block's values.
__device__ float block_sum(float value) {
  __shared__ float per_warp[warps];
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  if (threadIdx.x % 32 == 0) per_warp[threadIdx.x / 32] = value;
  __syncthreads();
  float sum = 0;
  for (const float part : per_warp) sum += part;
  return sum;
}

__global__ void find_maxima(const float* in, float* maxima, unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  float most = -FLT_MAX;
  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    most = fmaxf(most, in[c]);  // <-- here
  }
  most = block_max(most);
  if (threadIdx.x == 0) maxima[blockIdx.x] = most;
}

__global__ void exponentiate(const float* in, const float* maxima, float* out, unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;
  const float most = maxima[blockIdx.x];
  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    out[c] = __expf(in[c] - most);  // <-- here
  }
}

__global__ void find_sums(const float* terms, float* sums, unsigned columns) {
  terms += size_t{blockIdx.x} * columns;
  float sum = 0;
  for (unsigned c = threadIdx.x; c < columns; c += block_size) sum += terms[c];  // <-- here
  sum = block_sum(sum);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void divide(float* terms, const float* sums, unsigned columns) {
  terms += size_t{blockIdx.x} * columns;
  const float scale = 1 / sums[blockIdx.x];
  for (unsigned c = threadIdx.x; c < columns; c += block_size) terms[c] *= scale;  // <-- here
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  float* per_row = nullptr;
  cudaMalloc(&per_row, rows * sizeof(float));
  find_maxima<<<rows, block_size>>>(in, per_row, columns);
  exponentiate<<<rows, block_size>>>(in, per_row, out, columns);
  find_sums<<<rows, block_size>>>(out, per_row, columns);
  divide<<<rows, block_size>>>(out, per_row, columns);
  cudaFree(per_row);
}
