// One request of each kind that a picture can show.
#include <cuda_runtime.h>

__constant__ unsigned weights[8];

__global__ void probes(const uint4* in, uint4* out) {
  __shared__ uint4 wide[64];
  __shared__ unsigned counts[64];
  const unsigned lane = threadIdx.x;
  //! [wide]
  wide[2 * lane] = in[3 * lane];
  //! [wide]
  counts[lane] = counts[lane + 32] = 0;
  __syncthreads();
  uint4 result{};
  //! [pairs]
  result = wide[lane / 2 * 2];
  //! [pairs]
  //! [bytes]
  if (lane % 3 != 0) result.x += reinterpret_cast<const unsigned char*>(in)[5 * lane];
  //! [bytes]
  //! [atomic]
  result.y += atomicAdd(&counts[lane % 4 * 16], result.x);
  //! [atomic]
  unsigned own[512];  // Too large for ptxas to keep in registers.
  for (unsigned i = 0; i < 512; ++i) own[i] = result.z + i;
  //! [local]
  result.w += own[(result.x + lane / 8) % 512];
  //! [local]
  //! [table]
  result.z += weights[lane % 5];
  //! [table]
  out[lane] = result;
}

__global__ void square(const float* in, float* out) {
  out[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x];
}

int main() {
  constexpr int bytes = 128 * sizeof(uint4);
  uint4* data = nullptr;
  cudaMalloc(&data, bytes);
  cudaMemset(data, 0, bytes);
  probes<<<1, 32>>>(data, data + 96);
  square<<<1, 96>>>(reinterpret_cast<float*>(data), reinterpret_cast<float*>(data + 96));
  return cudaDeviceSynchronize();
}
