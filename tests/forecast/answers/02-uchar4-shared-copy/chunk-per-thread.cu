// Each thread loads a run of neighbouring pixels singly, and stores a run or interleaved pixels.
#include "task.hpp"

constexpr int items = 4;
constexpr int store_runs = 1;

constexpr int threads = 1024 / items;

__global__ void mirror_chunks(const uchar4* __restrict__ in, uchar4* __restrict__ out) {
  __shared__ uchar4 tile[1024];
  const size_t start = size_t{blockIdx.x} * 1024;
  for (int k = 0; k < items; ++k) {
    const int x = threadIdx.x * items + k;
    tile[x] = in[start + x];
  }
  __syncthreads();
  for (int k = 0; k < items; ++k) {
    const int x = store_runs ? threadIdx.x * items + k : k * threads + threadIdx.x;
    out[start + x] = tile[1023 - x];
  }
}

void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  if (rows > 0) mirror_chunks<<<rows, threads>>>(in, out);
}
