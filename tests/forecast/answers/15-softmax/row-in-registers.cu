// A block holds its row in registers, `items` floats for each thread. What does not fit is read
// again in each pass.

#include <cfloat>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 16;

template <bool maximum>
__device__ float across_block(float value) {
  __shared__ float of_warp[block_size / 32];
  const auto combine = [](float a, float b) { return maximum ? fmaxf(a, b) : a + b; };
  for (int distance = 16; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(0xffffffff, value, distance));
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  value = of_warp[0];
  for (int warp = 1; warp < block_size / 32; ++warp) value = combine(value, of_warp[warp]);
  return value;
}

__global__ void __launch_bounds__(block_size)
    normalise_row(const float* __restrict__ in, float* __restrict__ out, int columns) {
  in += blockIdx.x * columns;
  out += blockIdx.x * columns;
  const int rest = items * block_size + threadIdx.x;
  float held[items], top = -FLT_MAX;
#pragma unroll
  for (int k = 0; k < items; ++k) {
    const int c = k * block_size + threadIdx.x;
    held[k] = c < columns ? in[c] : -FLT_MAX;
    top = fmaxf(top, held[k]);
  }
  for (int c = rest; c < columns; c += block_size) top = fmaxf(top, in[c]);
  top = across_block<true>(top);

  float sum = 0.0f;
#pragma unroll
  for (int k = 0; k < items; ++k) {
    held[k] = __expf(held[k] - top);
    sum += held[k];
  }
  for (int c = rest; c < columns; c += block_size) sum += __expf(in[c] - top);
  const float scale = 1.0f / across_block<false>(sum);

#pragma unroll
  for (int k = 0; k < items; ++k) {
    const int c = k * block_size + threadIdx.x;
    if (c < columns) out[c] = held[k] * scale;
  }
  for (int c = rest; c < columns; c += block_size) out[c] = __expf(in[c] - top) * scale;
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  normalise_row<<<rows, block_size>>>(in, out, columns);
}
