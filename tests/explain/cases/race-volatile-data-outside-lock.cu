// Block 1 updates the balance without the lock, so an update can be lost.
#include <cstdio>

__global__ void deposit(volatile int* balance, int* mutex) {
  if (blockIdx.x == 0) {
    while (atomicCAS(mutex, 0, 1) != 0) {
    }
    __threadfence();
    *balance = *balance + 10;  // <-- here
    __threadfence();
    atomicExch(mutex, 0);
  } else {
    *balance = *balance + 5;  // <-- here
  }
}

int main() {
  int* words;
  cudaMalloc(&words, 2 * sizeof(int));
  cudaMemset(words, 0, 2 * sizeof(int));
  deposit<<<2, 1>>>(words, words + 1);
  int balance = 0;
  cudaMemcpy(&balance, words, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", balance);
}
