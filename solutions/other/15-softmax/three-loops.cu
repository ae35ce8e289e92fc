// The plainest fused kernel: a block for each row, and a loop each for the maximum, the sum and the
// results. It counts on the caches for the second and third reading of the row.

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

__global__ void softmax_rows(const float* in, float* out, unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;

  float most = -FLT_MAX;
  for (unsigned c = threadIdx.x; c < columns; c += block_size) most = fmaxf(most, in[c]);
  most = block_max(most);

  float sum = 0;
  for (unsigned c = threadIdx.x; c < columns; c += block_size) sum += expf(in[c] - most);
  const float scale = 1 / block_sum(sum);

  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    out[c] = expf(in[c] - most) * scale;
  }
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  softmax_rows<<<rows, block_size>>>(in, out, columns);
}
