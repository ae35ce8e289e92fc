// Arrays that are allocated after a launch inherit nothing from its local memory.
#include <cstdio>

__global__ void pick_from_local(int* out, int turn) {
  int own[16];
  for (int k = 0; k < 16; ++k) own[k] = k * threadIdx.x;
  out[threadIdx.x] = own[(turn + threadIdx.x) % 16];
}

__global__ void add_to(const int* in, int* out) {
  out[threadIdx.x] += in[threadIdx.x];
}

int main() {
  int host[256] = {}, *out, *arrays[200];
  cudaMalloc(&out, sizeof host);
  for (int turn = 0; turn < 16; ++turn) {
    pick_from_local<<<1, 32 * (1 + turn % 8)>>>(out, turn);
    cudaMemset(out, 0, sizeof host);
    for (int*& array : arrays) {
      cudaMalloc(&array, sizeof host);
      cudaMemcpy(array, host, sizeof host, cudaMemcpyHostToDevice);
    }
    for (const int* array : arrays) add_to<<<1, 256>>>(array, out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  }
  puts("done");
}
