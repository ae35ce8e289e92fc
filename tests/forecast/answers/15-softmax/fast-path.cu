// Rows of up to 4,096 floats that split into vectors stay in registers, in the blocks of a capped
// grid. Other rows go to a plain kernel of three passes.

#include <algorithm>
#include <cfloat>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int most_blocks = 65536;

constexpr int longest = 4096, vectors = longest / 4 / block_size;

template <typename Combine>
__device__ float reduce_block(float value, Combine combine) {
  __shared__ float parts[block_size / 32];
  for (int mask = 16; mask > 0; mask /= 2)
    value = combine(value, __shfl_xor_sync(~0u, value, mask));
  if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = value;
  __syncthreads();
  value = parts[0];
  for (int warp = 1; warp < block_size / 32; ++warp) value = combine(value, parts[warp]);
  __syncthreads();
  return value;
}

__device__ float block_max(float value) {
  return reduce_block(value, [](float a, float b) { return fmaxf(a, b); });
}

__device__ float block_sum(float value) {
  return reduce_block(value, [](float a, float b) { return a + b; });
}

__global__ void softmax_vectors(const float4* in, float4* out, int rows, int width) {
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    float4 held[vectors];
    float most = -FLT_MAX;
#pragma unroll
    for (int i = 0; i < vectors; ++i) {
      const int c = i * block_size + threadIdx.x;
      held[i] = c < width ? in[row * width + c] : float4{-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX};
    }
    for (const float4& v : held) most = fmaxf(most, fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w)));
    most = block_max(most);
    float sum = 0.0f;
#pragma unroll
    for (float4& v : held) {
      v = {__expf(v.x - most), __expf(v.y - most), __expf(v.z - most), __expf(v.w - most)};
      sum += v.x + v.y + v.z + v.w;
    }
    const float scale = 1.0f / block_sum(sum);
#pragma unroll
    for (int i = 0; i < vectors; ++i) {
      const int c = i * block_size + threadIdx.x;
      const float4 v = held[i];
      if (c < width) out[row * width + c] = {v.x * scale, v.y * scale, v.z * scale, v.w * scale};
    }
  }
}

__global__ void softmax_plain(const float* in, float* out, int columns) {
  in += blockIdx.x * columns;
  out += blockIdx.x * columns;
  float most = -FLT_MAX;
  for (int c = threadIdx.x; c < columns; c += block_size) most = fmaxf(most, in[c]);
  most = block_max(most);
  double sum = 0.0;
  for (int c = threadIdx.x; c < columns; c += block_size) sum += __expf(in[c] - most);
  const float scale = 1.0f / block_sum(sum);
  for (int c = threadIdx.x; c < columns; c += block_size) out[c] = __expf(in[c] - most) * scale;
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const int blocks = std::min<size_t>(rows, most_blocks);
  if (columns % 4 == 0 && columns <= longest)
    softmax_vectors<<<blocks, block_size>>>(reinterpret_cast<const float4*>(in),
                                            reinterpret_cast<float4*>(out), rows, columns / 4);
  else
    softmax_plain<<<rows, block_size>>>(in, out, columns);
}
