// A block finds its row's maximum and sum in one pass, and reads the row again to write it. It
// moves vectors of `width` floats if the row's length allows it.

#include <cfloat>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int width = 4;

template <int count>
struct alignas(4 * count) Floats {
  float at[count];
};

struct Partial {
  float top, sum;
};

__device__ Partial merge(Partial a, Partial b) {
  const float top = fmaxf(a.top, b.top);
  return {top, a.sum * __expf(a.top - top) + b.sum * __expf(b.top - top)};
}

__device__ Partial across_warp(Partial own) {
  for (int distance = 16; distance > 0; distance /= 2) {
    own = merge(own, {__shfl_xor_sync(0xffffffff, own.top, distance),
                      __shfl_xor_sync(0xffffffff, own.sum, distance)});
  }
  return own;
}

template <int count>
__global__ void normalise_row(const float* __restrict__ in, float* __restrict__ out, int vectors) {
  __shared__ Partial of_warp[32];
  const auto* from = reinterpret_cast<const Floats<count>*>(in) + blockIdx.x * vectors;
  auto* to = reinterpret_cast<Floats<count>*>(out) + blockIdx.x * vectors;
  const int lane = threadIdx.x % 32;
  Partial own = {-FLT_MAX, 0.0f};
  for (int v = threadIdx.x; v < vectors; v += block_size) {
    const Floats<count> vector = from[v];
    float top = own.top;
    for (int k = 0; k < count; ++k) top = fmaxf(top, vector.at[k]);
    own = {top, own.sum * __expf(own.top - top)};
    for (int k = 0; k < count; ++k) own.sum += __expf(vector.at[k] - top);
  }
  own = across_warp(own);
  if (lane == 0) of_warp[threadIdx.x / 32] = own;
  __syncthreads();
  const Partial all = across_warp(lane < block_size / 32 ? of_warp[lane] : Partial{-FLT_MAX, 0.0f});

  const float scale = 1.0f / all.sum;
  for (int v = threadIdx.x; v < vectors; v += block_size) {
    Floats<count> vector = from[v];
    for (int k = 0; k < count; ++k) vector.at[k] = __expf(vector.at[k] - all.top) * scale;
    to[v] = vector;
  }
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  if (columns % width == 0) {
    normalise_row<width><<<rows, block_size>>>(in, out, columns / width);
  } else {
    normalise_row<1><<<rows, block_size>>>(in, out, columns);
  }
}
