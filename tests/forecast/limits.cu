// A kernel for each thing that can hold one back.
constexpr int floats = 1 << 22;
constexpr int blocks = 528;
constexpr int rounds = 64;

__constant__ float weights[32];

template <int stride>
__global__ void scale(float* values) {
  values[(blockIdx.x * blockDim.x + threadIdx.x) * stride] *= 2;
}

__global__ void add_to_one(float* values) {
  atomicAdd(values, 1);
}

__global__ void one_bank(float* values) {
  __shared__ float tile[32][32];
  for (int row = threadIdx.x / 32; row < 32; row += 8) tile[row][threadIdx.x % 32] = row;
  __syncthreads();
  float sum = 0;
  for (int round = 0; round < rounds; ++round)
    sum += static_cast<volatile float*>(tile[threadIdx.x % 32])[round % 32];
  values[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void sines(float* values) {
  float value = threadIdx.x;
  for (int round = 0; round < rounds; ++round) value = __sinf(value);
  values[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

__global__ void few_blocks(float* values) {
  if (threadIdx.x % 4 != 0) return;
  for (int round = 0; round < 16 * rounds; ++round) values[round * 256 + threadIdx.x] += 1;
}

__global__ void large_tile(float* values) {
  values[floats / 2 + blockIdx.x * blockDim.x + threadIdx.x] += 1;
}

__global__ void table(float* values) {
  float sum = 0;
  for (int round = 0; round < rounds; ++round) sum += weights[(threadIdx.x + round) % 32];
  values[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

int main() {
  float* values = nullptr;
  cudaMalloc(&values, floats * sizeof(float));
  cudaMemset(values, 0, floats * sizeof(float));
  for (int launch = 0; launch < 40; ++launch) scale<1><<<1, 256>>>(values);
  scale<8><<<blocks, 256>>>(values);
  add_to_one<<<blocks, 256>>>(values);
  one_bank<<<blocks, 256>>>(values);
  sines<<<blocks, 256>>>(values);
  few_blocks<<<1, 256>>>(values);
  large_tile<<<8192, 64, 48 << 10>>>(values);
  table<<<blocks, 256>>>(values);
  return cudaDeviceSynchronize();
}
