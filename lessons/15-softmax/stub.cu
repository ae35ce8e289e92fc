// Lesson 15: out[r][c] = exp(in[r][c]) over the sum of exp(in[r][j]) for all j.
// Read lessons/15-softmax/lesson.md, then run: ./warplab check 15

#include <cfloat>

#include "task.hpp"

constexpr unsigned block_size = 256;
constexpr unsigned warps = block_size / 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr unsigned floats_each = 16;  // That a thread of softmax_in_registers keeps.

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

// Every thread gets the largest of the block's values.
__device__ float block_max(float value) {
  // TODO (start here): as block_sum does.
  return value;
}

// For a row of any length.
__global__ void softmax_any_length(const float* in, float* out, unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;

  // TODO: find the row's maximum, and the sum of exp(value - maximum). Use a loop for each at
  // first, and then one loop for both.

  for (unsigned column = threadIdx.x; column < columns; column += block_size) {
    out[column] = in[column];  // TODO: this only copies.
  }
}

// For a row of up to block_size * floats_each floats.
__global__ void softmax_in_registers(const float* in, float* out, unsigned columns) {
  // TODO: load the row once, into an array of floats_each for each thread, and work from there.
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  // TODO (last): launch softmax_in_registers instead if the row fits.
  softmax_any_length<<<rows, block_size>>>(in, out, columns);
}
