// Every thread of four blocks raises one maximum, with no atomic.
#include <cstdio>

__global__ void largest(int* best) {
  const int mine = blockIdx.x * blockDim.x + threadIdx.x;
  *best = max(*best, mine);  // <-- here
}

int main() {
  int* best;
  cudaMalloc(&best, sizeof(int));
  cudaMemset(best, 0, sizeof(int));
  largest<<<4, 64>>>(best);
  int result = 0;
  cudaMemcpy(&result, best, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", result);
}
