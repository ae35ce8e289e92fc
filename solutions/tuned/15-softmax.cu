// A row stays in registers, with as many threads as it needs: from part of a warp to a whole block.
#include <algorithm>
#include <cfloat>

#include "task.hpp"

constexpr int most_threads = 1024;
constexpr int least_threads = 128;
constexpr int floats_each = 8;
constexpr int most_floats_each = 32;

template <int width>
struct alignas(4 * width) Floats {
  float at[width];
};

// A sum of exponentials, each taken after subtracting `most`.
struct Partial {
  float most, sum;
};

// Over groups of `lanes` lanes. Every lane gets its group's result.
__device__ Partial combine_lanes(Partial own, int lanes) {
  float most = own.most;
  for (int apart = lanes / 2; apart > 0; apart /= 2)
    most = fmaxf(most, __shfl_xor_sync(~0u, most, apart));
  float sum = own.sum * __expf(own.most - most);
  for (int apart = lanes / 2; apart > 0; apart /= 2) sum += __shfl_xor_sync(~0u, sum, apart);
  return {most, sum};
}

// Over the threads along x, with one barrier at most.
__device__ Partial combine_row(Partial own) {
  __shared__ Partial of_warps[32];
  if (blockDim.x <= 32) return combine_lanes(own, blockDim.x);
  const unsigned lane = threadIdx.x % 32, warps = blockDim.x / 32;
  Partial* const of_row = of_warps + threadIdx.y * warps;
  own = combine_lanes(own, 32);
  if (lane == 0) of_row[threadIdx.x / 32] = own;
  __syncthreads();
  return combine_lanes(of_row[lane & (warps - 1)], warps);
}

//! [softmax_in_registers]
template <int width, int floats, bool whole>
__global__ void __launch_bounds__(most_threads)
    softmax_in_registers(const float* __restrict__ in, float* __restrict__ out, unsigned rows,
                         unsigned columns) {
  constexpr int count = floats / width;
  const unsigned row = blockIdx.x * blockDim.y + threadIdx.y;
  const unsigned length = row < rows ? columns / width : 0;
  const auto* const from = reinterpret_cast<const Floats<width>*>(in + size_t{row} * columns);
  auto* const to = reinterpret_cast<Floats<width>*>(out + size_t{row} * columns);
  const auto has = [&](int i) { return whole || threadIdx.x + i * blockDim.x < length; };

  Floats<width> kept[count];
#pragma unroll
  for (int i = 0; i < count; ++i) {
    for (float& value : kept[i].at) value = -INFINITY;
    if (has(i)) kept[i] = from[threadIdx.x + i * blockDim.x];
  }

  // Each thread goes by its own maximum, so the exponentials need not wait for the row's.
  Partial own{-FLT_MAX, 0};
  for (const auto& some : kept) {
    for (const float value : some.at) own.most = fmaxf(own.most, value);
  }
  for (auto& some : kept) {
    for (float& value : some.at) own.sum += value = __expf(value - own.most);
  }
  const Partial all = combine_row(own);
  const float scale = __expf(own.most - all.most) / all.sum;

#pragma unroll
  for (int i = 0; i < count; ++i) {
    for (float& value : kept[i].at) value *= scale;
    if (has(i)) to[threadIdx.x + i * blockDim.x] = kept[i];
  }
}
//! [softmax_in_registers]

// A row that no block can hold is read twice, in the online form.
__global__ void softmax_online(const float* __restrict__ in, float* __restrict__ out,
                               unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;
  Partial own{-FLT_MAX, 0};
  for (unsigned at = threadIdx.x; at < columns; at += most_threads) {
    const float most = fmaxf(own.most, in[at]);
    own = {most, own.sum * __expf(own.most - most) + __expf(in[at] - most)};
  }
  const Partial all = combine_row(own);
  const float scale = 1 / all.sum;
  for (unsigned at = threadIdx.x; at < columns; at += most_threads)
    out[at] = __expf(in[at] - all.most) * scale;
}

template <int floats>
void launch(const float* in, float* out, size_t rows, size_t columns) {
  const bool vectors = columns % 4 == 0;
  unsigned threads = vectors ? 2 : 8;  // Enough to fill a sector.
  while (threads * floats < columns) threads *= 2;
  const dim3 block(threads, std::max(least_threads / threads, 1u));
  auto kernel =
      vectors ? softmax_in_registers<4, floats, false> : softmax_in_registers<1, floats, false>;
  if (columns == threads * floats && rows % block.y == 0)
    kernel = softmax_in_registers<4, floats, true>;
  kernel<<<(rows + block.y - 1) / block.y, block>>>(in, out, rows, columns);
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  if (columns <= most_threads / 2 * floats_each) return launch<floats_each>(in, out, rows, columns);
  if (columns <= most_threads * most_floats_each)
    return launch<most_floats_each>(in, out, rows, columns);
  softmax_online<<<rows, most_threads>>>(in, out, columns);
}
