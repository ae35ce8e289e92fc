// Lanes past the end load the last element to avoid a branch, and never use it.
// Formally a race with the owner's store, but no result can depend on it.
#include <cstdio>

__global__ void halve(float* row, int length) {
  float held[4];
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    held[k] = row[min(int(threadIdx.x) + 32 * k, length - 1)];
  }
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    const int i = threadIdx.x + 32 * k;
    if (i < length) row[i] = held[k] * 0.5f + 1;
  }
}

int main() {
  const int length = 70;
  float host[length] = {};
  float* row;
  cudaMalloc(&row, sizeof(host));
  cudaMemcpy(row, host, sizeof(host), cudaMemcpyHostToDevice);
  halve<<<1, 32>>>(row, length);
  cudaMemcpy(host, row, sizeof(host), cudaMemcpyDeviceToHost);
  printf("%g\n", host[length - 1]);
}
