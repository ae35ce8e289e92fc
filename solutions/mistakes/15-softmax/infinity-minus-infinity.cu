// An empty pair has a maximum of minus infinity. In a short row, two threads with no element merge
// theirs. That subtracts infinity from infinity, and the NaN spreads to the whole row.
// expect: correct wrong-output

#include <cmath>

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

__global__ void softmax_rows(const float* in, float* out, unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;

  Partial own{-INFINITY, 0};
  for (unsigned c = threadIdx.x; c < columns; c += block_size) own = merge(own, {in[c], 1});

  __shared__ Partial per_warp[warps];
  own = merge_lanes(own, 32);
  if (threadIdx.x % 32 == 0) per_warp[threadIdx.x / 32] = own;
  __syncthreads();
  const Partial row = merge_lanes(per_warp[threadIdx.x % warps], warps);

  const float scale = 1 / row.sum;
  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    out[c] = __expf(in[c] - row.most) * scale;  // <-- here
  }
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  softmax_rows<<<rows, block_size>>>(in, out, columns);
}
