// explain_test.cpp states the lines and the advice of each.
#include <cuda_pipeline.h>

#include "scenario.cuh"

struct Table {
  int entries[32];
};

__constant__ int weights[64];

__global__ void by_lane(int* out, const __grid_constant__ Table table) {
  out[threadIdx.x] = table.entries[threadIdx.x % 8] * weights[threadIdx.x / 32 + blockIdx.x];
}

SCENARIO(indexed_parameter) {
  by_lane<<<1, 64>>>(output(64), {});
}

SCENARIO(constant_indexed_by_data) {
  int *in = input(32), *out = output(32);
  kernel<<<1, 32>>>(THREAD { out[t] = weights[in[t]]; });
}

__global__ void staged(const int* in, int* out) {
  __shared__ int near[32];
  if (threadIdx.x < 32) near[threadIdx.x] = weights[threadIdx.x];
  __syncthreads();
  int sum = 0;
  for (int k = 0; k < 32; ++k) sum += near[(k + threadIdx.x) % 32] * in[threadIdx.x + k];
  out[threadIdx.x] = sum;
}

SCENARIO(constant_staged_in_shared) {
  staged<<<1, 256>>>(input(288), output(256));
}

__global__ void add(const int* dense, const int* sparse, int* out) {
  out[threadIdx.x] = dense[threadIdx.x] + sparse[8 * threadIdx.x];
}

SCENARIO(two_loads_on_a_line) {
  add<<<1, 32>>>(input(32), input(256), output(32));
}

__global__ void spread(const int* in, int* out, int* far) {
  const int value = in[4 * threadIdx.x];
  out[4 * threadIdx.x + 1] = value;
  far[32 * threadIdx.x] = value;
}

SCENARIO(one_bad_index_twice) {
  spread<<<1, 32>>>(input(128), output(128), output(1024));
}

__global__ void retry(int* product, float* sum) {
  __shared__ float partial[4];
  if (threadIdx.x < 4) partial[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&partial[threadIdx.x % 4], 1.0f);
  __syncthreads();
  atomicAdd(sum, partial[0]);
  for (int seen = 0, old = 1; seen != old;) {
    old = seen;
    seen = atomicCAS(product, old, 3 * old + 1);
  }
}

SCENARIO(atomics_that_retry) {
  retry<<<1, 32>>>(output(1), reinterpret_cast<float*>(output(1)));
}

__global__ void fetch_async(const int* in, int* out) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[2 * threadIdx.x], &in[threadIdx.x], sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[threadIdx.x] = tile[2 * threadIdx.x];
}

SCENARIO(asynchronous_copy) {
  fetch_async<<<1, 32>>>(input(32), output(32));
}

__global__ void __launch_bounds__(1024, 2) crowded(const volatile int* in, volatile int* out) {
  int kept[48];
#pragma unroll
  for (int k = 0; k < 48; ++k) kept[k] = in[32 * k + threadIdx.x];
#pragma unroll
  for (int k = 0; k < 48; ++k) out[32 * k + threadIdx.x] = kept[47 - k];
}

SCENARIO(spilled_registers) {
  crowded<<<1, 32>>>(input(48 * 32), output(48 * 32));
}

__global__ void tally(const int* in, int* out) {
  int counts[32] = {};
  ++counts[in[threadIdx.x] % 32];
  out[threadIdx.x] = counts[in[0]];
}

SCENARIO(local_array) {
  tally<<<1, 32>>>(input(32), output(32));
}
