// Blocks add to a total under a lock, with a fence only before they give it back.
#include <cstdio>

__global__ void tally(int* total, int* mutex) {
  while (atomicCAS(mutex, 0, 1) != 0) {
  }
  *total += blockIdx.x + 1;  // <-- here
  __threadfence();
  atomicExch(mutex, 0);
}

int main() {
  int* words;
  cudaMalloc(&words, 2 * sizeof(int));
  cudaMemset(words, 0, 2 * sizeof(int));
  tally<<<8, 1>>>(words, words + 1);
  int total = 0;
  cudaMemcpy(&total, words, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", total);
}
