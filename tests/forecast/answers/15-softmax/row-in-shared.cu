// A block keeps its row in shared memory between the passes. A row too long for that is kept in
// `out`.

#include <cfloat>

#include "task.hpp"

constexpr int block_size = 256;

constexpr size_t longest_cached = 8192;

template <bool maximum>
__device__ float across_warp(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    const float other = __shfl_xor_sync(0xffffffff, value, distance);
    value = maximum ? fmaxf(value, other) : value + other;
  }
  return value;
}

template <bool maximum>
__device__ float across_block(float value) {
  __shared__ float of_warp[32];
  const int lane = threadIdx.x % 32;
  value = across_warp<maximum>(value);
  if (lane == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  const float nothing = maximum ? -FLT_MAX : 0.0f;
  return across_warp<maximum>(lane < block_size / 32 ? of_warp[lane] : nothing);
}

template <bool cached>
__global__ void normalise_row(const float* in, float* out, int columns) {
  extern __shared__ float cache[];
  in += blockIdx.x * columns;
  out += blockIdx.x * columns;
  float* row = cached ? cache : out;
  float top = -FLT_MAX, sum = 0.0f;
  for (int c = threadIdx.x; c < columns; c += block_size) {
    const float value = in[c];
    row[c] = value;
    top = fmaxf(top, value);
  }
  top = across_block<true>(top);
  for (int c = threadIdx.x; c < columns; c += block_size) {
    row[c] = __expf(row[c] - top);
    sum += row[c];
  }
  const float scale = 1.0f / across_block<false>(sum);
  for (int c = threadIdx.x; c < columns; c += block_size) out[c] = row[c] * scale;
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  if (columns <= longest_cached) {
    normalise_row<true><<<rows, block_size, columns * sizeof(float)>>>(in, out, columns);
  } else {
    normalise_row<false><<<rows, block_size>>>(in, out, columns);
  }
}
