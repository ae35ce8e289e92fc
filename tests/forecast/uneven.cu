// Launches whose blocks, or whose repeats, differ in how much they do.
template <int which>
__global__ void add_one(float* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] += 1;
}

__global__ void late_stores(float* values, int rounds) {
  float value = threadIdx.x;
  for (int round = 0; round < rounds; ++round) value = value * value + 1;
  __syncthreads();
  for (int row = 0; row < 100; ++row) values[row * blockDim.x + threadIdx.x] = value;
}

__global__ void locked(int* lock, volatile int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}

int main() {
  float* values = nullptr;
  int* words = nullptr;
  cudaMalloc(&values, 1 << 20);
  cudaMemset(values, 0, 1 << 20);
  cudaMalloc(&words, 1024);
  cudaMemset(words, 0, 1024);
  add_one<0><<<2, 256>>>(values, 257);
  add_one<1><<<1000, 256>>>(values, 2560);
  for (const int n : {0, 256'000}) add_one<2><<<1000, 256>>>(values, n);
  for (int size = 1; size <= 100; ++size) add_one<3><<<size, size>>>(values, size * size);
  late_stores<<<1, 1024>>>(values, 20'000);
  locked<<<200, 1>>>(words, words + 64);
  return cudaDeviceSynchronize();
}
