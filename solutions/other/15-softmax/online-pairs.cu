// The online form for rows of every length. One reduction of pairs gives both the maximum and the
// sum, so a row is read twice, and the block meets at one barrier.

#include <cfloat>

#include "task.hpp"

constexpr unsigned block_size = 256;
constexpr unsigned warps = block_size / 32;
constexpr unsigned all_lanes = 0xffffffff;

// The sum of exp(x - most) over some values x, of which `most` is the largest.
struct Partial {
  float most, sum;
};

__device__ Partial merge(Partial a, Partial b) {
  const float most = fmaxf(a.most, b.most);
  return {most, a.sum * __expf(a.most - most) + b.sum * __expf(b.most - most)};
}

// Every lane gets the result of its group of `lanes` lanes.
__device__ Partial merge_lanes(Partial own, unsigned lanes) {
  for (unsigned distance = lanes / 2; distance > 0; distance /= 2) {
    own = merge(own, {__shfl_xor_sync(all_lanes, own.most, distance),
                      __shfl_xor_sync(all_lanes, own.sum, distance)});
  }
  return own;
}

__global__ void softmax_rows(const float* __restrict__ in, float* __restrict__ out,
                             unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;

  Partial own{-FLT_MAX, 0};  // Finite, so that two empty pairs merge into an empty one.
  for (unsigned c = threadIdx.x; c < columns; c += block_size) own = merge(own, {in[c], 1});

  __shared__ Partial per_warp[warps];
  own = merge_lanes(own, 32);
  if (threadIdx.x % 32 == 0) per_warp[threadIdx.x / 32] = own;
  __syncthreads();
  const Partial row = merge_lanes(per_warp[threadIdx.x % warps], warps);

  const float scale = 1 / row.sum;
#pragma unroll 4
  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    out[c] = __expf(in[c] - row.most) * scale;
  }
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  softmax_rows<<<rows, block_size>>>(in, out, columns);
}
