// Each thread takes 16 consecutive entries, as vectors, and searches for the row of the first. It
// keeps a running sum, which it hands in with an atomic whenever the row changes.

#include "task.hpp"

#define THREADS 128
#define RUN 16

__global__ void multiply_runs(const uint32_t* __restrict__ row_starts,
                              const uint32_t* __restrict__ columns,
                              const float* __restrict__ values, const float* __restrict__ x,
                              float* __restrict__ y, int rows, uint32_t nonzeros) {
  const uint32_t first = (blockIdx.x * THREADS + threadIdx.x) * RUN;
  if (first >= nonzeros) return;

  float terms[RUN];
  if (first + RUN <= nonzeros) {
#pragma unroll
    for (int k = 0; k < RUN; k += 4) {
      const uint4 c = *(const uint4*)(columns + first + k);
      const float4 v = *(const float4*)(values + first + k);
      terms[k] = v.x * x[c.x];
      terms[k + 1] = v.y * x[c.y];
      terms[k + 2] = v.z * x[c.z];
      terms[k + 3] = v.w * x[c.w];
    }
  } else {
#pragma unroll
    for (int k = 0; k < RUN; k++)
      terms[k] = first + k < nonzeros ? values[first + k] * x[columns[first + k]] : 0.0f;
  }

  // The first row that ends after entry `first`.
  int row = 0, top = rows - 1;
  while (row < top) {
    const int mid = (row + top) >> 1;
    if (row_starts[mid + 1] > first)
      top = mid;
    else
      row = mid + 1;
  }

  uint32_t end = row_starts[row + 1];
  float s = 0.0f;
#pragma unroll
  for (int k = 0; k < RUN; k++) {
    if (first + k == end && end < nonzeros) {
      atomicAdd(y + row, s);
      s = 0.0f;
      while (end == first + k) end = row_starts[++row + 1];
    }
    s += terms[k];
  }
  atomicAdd(y + row, s);
}

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  if (rows > 0) cudaMemset(y, 0, rows * sizeof(float));
  if (nonzeros > 0)
    multiply_runs<<<(nonzeros - 1) / (THREADS * RUN) + 1, THREADS>>>(row_starts, columns, values, x,
                                                                     y, rows, nonzeros);
}
