// Kernels for launch_test.cpp, which knows their lines. There is no `main`.
#define SIDE 4
constexpr int count = 64;

struct Body {
  char tag;
  float3 place;
  double mass;
};

struct Span {
  float* start;
  int size;
};

namespace lib {

template <typename Value>
__global__ void __launch_bounds__(256) reverse(const Value* from, Value* to, int n) {
  extern __shared__ unsigned char bytes[];
  Value* staged = reinterpret_cast<Value*>(bytes);
  staged[threadIdx.x] = from[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < n) to[threadIdx.x] = staged[n - 1 - threadIdx.x];
}

}  // namespace lib

__global__ void add_one(Span span) {
  if (threadIdx.x < span.size) span.start[threadIdx.x] += 1;
}

template <typename Function>
__global__ void apply(Function function) {
  function(threadIdx.x);
}

void add_two(float* values, int size) {
  for (int round = 0; round < 2; ++round) add_one<<<1, count>>>({values, size});
}
