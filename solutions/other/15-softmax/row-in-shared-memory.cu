// A row waits in dynamic shared memory. One that is too long waits in its own row of the output
// instead. The reductions are trees, which share one array.

#include <cmath>

#include "task.hpp"

namespace {

constexpr int kThreads = 256;
constexpr size_t kLongestShared = 8192;

template <bool kMax>
__device__ float Reduce(float value, float* tree) {
  const int t = threadIdx.x;
  tree[t] = value;
  __syncthreads();
#pragma unroll
  for (int half = kThreads / 2; half > 0; half /= 2) {
    if (t < half) tree[t] = kMax ? fmaxf(tree[t], tree[t + half]) : tree[t] + tree[t + half];
    __syncthreads();
  }
  value = tree[0];
  __syncthreads();  // All must have read the root before the tree is used again.
  return value;
}

template <bool kShared>
__global__ void SoftmaxRow(const float* __restrict__ in, float* __restrict__ out, int n) {
  extern __shared__ float staged[];
  __shared__ float tree[kThreads];
  const float* x = in + static_cast<size_t>(blockIdx.x) * n;
  float* y = out + static_cast<size_t>(blockIdx.x) * n;
  float* kept = kShared ? staged : y;

  // A thread reads back only what it has stored itself.
  float most = -INFINITY;
#pragma unroll 8
  for (int i = threadIdx.x; i < n; i += kThreads) {
    const float value = x[i];
    kept[i] = value;
    most = fmaxf(most, value);
  }
  most = Reduce<true>(most, tree);

  float sum = 0;
  for (int i = threadIdx.x; i < n; i += kThreads) {
    const float term = __expf(kept[i] - most);
    kept[i] = term;
    sum += term;
  }
  const float scale = 1 / Reduce<false>(sum, tree);

  for (int i = threadIdx.x; i < n; i += kThreads) y[i] = kept[i] * scale;
}

}  // namespace

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows * columns == 0) return;
  if (columns <= kLongestShared) {
    SoftmaxRow<true><<<rows, kThreads, columns * sizeof(float)>>>(in, out, columns);
  } else {
    SoftmaxRow<false><<<rows, kThreads>>>(in, out, columns);
  }
}
