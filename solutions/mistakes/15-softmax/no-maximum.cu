// The formula as it is written. Above 88.7 an exponential is infinite, and infinity over infinity
// is NaN.
// expect: correct wrong-output

#include "task.hpp"

constexpr unsigned block_size = 256;
constexpr unsigned warps = block_size / 32;
constexpr unsigned all_lanes = 0xffffffff;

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

__global__ void softmax_rows(const float* in, float* out, unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;

  float sum = 0;
  for (unsigned c = threadIdx.x; c < columns; c += block_size) sum += expf(in[c]);
  sum = block_sum(sum);

  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    out[c] = expf(in[c]) / sum;  // <-- here
  }
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  softmax_rows<<<rows, block_size>>>(in, out, columns);
}
