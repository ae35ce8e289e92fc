#include <cfloat>

#include "task.hpp"

constexpr unsigned most_threads = 1024;
constexpr unsigned floats_each = 16;
constexpr unsigned all_lanes = 0xffffffff;

// Every thread gets the block's values combined. `nothing` is a value that changes no other.
template <typename Combine>
__device__ float block_reduce(float value, float nothing, Combine combine) {
  __shared__ float per_warp[32];
  const auto warp_reduce = [&](float own) {
    for (unsigned distance = 16; distance > 0; distance /= 2) {
      own = combine(own, __shfl_xor_sync(all_lanes, own, distance));
    }
    return own;
  };
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  value = warp_reduce(value);
  if (lane == 0) per_warp[warp] = value;
  __syncthreads();
  return warp_reduce(lane < blockDim.x / 32 ? per_warp[lane] : nothing);
}

// Each instance of the template has its own array, so no barrier is needed between these two.
__device__ float block_max(float value) {
  return block_reduce(value, -FLT_MAX, [](float a, float b) { return fmaxf(a, b); });
}

__device__ float block_sum(float value) {
  return block_reduce(value, 0, [](float a, float b) { return a + b; });
}

// The row is loaded once, and stays in the block's registers until it is stored.
__global__ void __launch_bounds__(most_threads)
    softmax_in_registers(const float* in, float* out, unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;

  // A place past the end changes no maximum, and its exponential is 0.
  float kept[floats_each], most = -FLT_MAX, sum = 0;
#pragma unroll
  for (unsigned k = 0; k < floats_each; ++k) {
    const unsigned column = k * blockDim.x + threadIdx.x;
    kept[k] = column < columns ? in[column] : -FLT_MAX;
    most = fmaxf(most, kept[k]);
  }
  most = block_max(most);

#pragma unroll
  for (unsigned k = 0; k < floats_each; ++k) {
    kept[k] = __expf(kept[k] - most);
    sum += kept[k];
  }
  const float scale = 1 / block_sum(sum);

#pragma unroll
  for (unsigned k = 0; k < floats_each; ++k) {
    const unsigned column = k * blockDim.x + threadIdx.x;
    if (column < columns) out[column] = kept[k] * scale;
  }
}

// A longer row is loaded twice. A thread rescales its sum whenever its maximum grows.
__global__ void softmax_online(const float* __restrict__ in, float* __restrict__ out,
                               unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;

  float own_most = -FLT_MAX, own_sum = 0;
  for (unsigned column = threadIdx.x; column < columns; column += most_threads) {
    const float value = in[column], grown = fmaxf(own_most, value);
    own_sum = own_sum * __expf(own_most - grown) + __expf(value - grown);
    own_most = grown;
  }
  const float most = block_max(own_most);
  const float scale = 1 / block_sum(own_sum * __expf(own_most - most));

#pragma unroll 4
  for (unsigned column = threadIdx.x; column < columns; column += most_threads) {
    out[column] = __expf(in[column] - most) * scale;
  }
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const unsigned warps = (columns + 32 * floats_each - 1) / (32 * floats_each);
  if (32 * warps <= most_threads) {
    softmax_in_registers<<<rows, 32 * warps>>>(in, out, columns);
  } else {
    softmax_online<<<rows, most_threads>>>(in, out, columns);
  }
}
