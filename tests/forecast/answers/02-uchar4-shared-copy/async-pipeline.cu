// Blocks stay on their multiprocessors, and fetch rows ahead with cp.async into a ring of stages.
#include <cuda_pipeline.h>

#include <algorithm>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int blocks_per_sm = 4;
constexpr int stages = 2;

__device__ void fetch_row(uchar4* tile, const uchar4* in, size_t row, size_t rows) {
  if (row < rows) {
    for (int x = 4 * threadIdx.x; x < 1024; x += 4 * block_size) {
      __pipeline_memcpy_async(tile + x, in + row * 1024 + x, 16);
    }
  }
  __pipeline_commit();
}

__global__ void mirror_pipelined(const uchar4* in, uchar4* out, size_t rows) {
  alignas(16) __shared__ uchar4 ring[stages][1024];
  for (int s = 0; s < stages; ++s) fetch_row(ring[s], in, blockIdx.x + s * gridDim.x, rows);
  int stage = 0;
  for (size_t row = blockIdx.x; row < rows; row += gridDim.x) {
    __pipeline_wait_prior(stages - 1);
    __syncthreads();
    for (int x = threadIdx.x; x < 1024; x += block_size)
      out[row * 1024 + x] = ring[stage][1023 - x];
    __syncthreads();
    fetch_row(ring[stage], in, row + stages * gridDim.x, rows);
    stage = (stage + 1) % stages;
  }
}

void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  if (rows == 0) return;
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  const size_t most = sms * blocks_per_sm;
  mirror_pipelined<<<std::min(rows, most), block_size>>>(in, out, rows);
}
