// Six kernels for C = A x B on square matrices of floats, stored row by row. Each adds one idea to
// the one before, and moves the limit from the caches towards arithmetic.
//
//   matrix_ladder [n] [--time]
//
// n is a multiple of 128, and 256 if left out.

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

__device__ float row_times_column(const float* a, const float* b, int n, int row, int column) {
  float sum = 0.0f;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  return sum;
}

// The lanes run down a column, so each reads a sector of its own from A.
__global__ void product_naive(const float* a, const float* b, float* c, int n) {
  const int row = blockIdx.x * 32 + threadIdx.x, column = blockIdx.y * 32 + threadIdx.y;
  c[row * n + column] = row_times_column(a, b, n, row, column);
}

// The lanes run along a row, so they share one word of A and one line of B.
__global__ void product_coalesced(const float* a, const float* b, float* c, int n) {
  const int row = blockIdx.y * 32 + threadIdx.y, column = blockIdx.x * 32 + threadIdx.x;
  c[row * n + column] = row_times_column(a, b, n, row, column);
}

// Each word loaded from global memory serves 32 threads.
__global__ void product_shared_tiles(const float* a, const float* b, float* c, int n) {
  constexpr int side = 32;
  __shared__ float a_tile[side][side], b_tile[side][side];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * side + y, column = blockIdx.x * side + x;
  float sum = 0.0f;
  for (int first = 0; first < n; first += side) {
    a_tile[y][x] = a[row * n + first + x];
    b_tile[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < side; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

constexpr int depth = 8;    // The columns of A, and rows of B, that a block holds at a time.
constexpr int results = 8;  // For each thread, along each side.

// A block of 512 threads makes 64 x 64 results. Each word read from the tile of B serves 8 of them.
__global__ void product_column_per_thread(const float* a, const float* b, float* c, int n) {
  constexpr int side = 64;
  __shared__ float a_tile[side][depth], b_tile[depth][side];
  const int t = threadIdx.x, x = t % side, y = t / side;
  const int top = blockIdx.y * side, left = blockIdx.x * side;
  float sums[results] = {};
  for (int first = 0; first < n; first += depth) {
    a_tile[t / depth][t % depth] = a[(top + t / depth) * n + first + t % depth];
    b_tile[y][x] = b[(first + y) * n + left + x];
    __syncthreads();
    for (int k = 0; k < depth; ++k) {
      const float from_b = b_tile[k][x];
      for (int i = 0; i < results; ++i) sums[i] += a_tile[y * results + i][k] * from_b;
    }
    __syncthreads();
  }
  for (int i = 0; i < results; ++i) c[(top + y * results + i) * n + left + x] = sums[i];
}

constexpr int big_side = 128;
constexpr int threads_across = big_side / results, big_block = threads_across * threads_across;

__device__ void add_outer_product(float (&sums)[results][results], const float (&from_a)[results],
                                  const float (&from_b)[results]) {
  for (int i = 0; i < results; ++i) {
    for (int j = 0; j < results; ++j) sums[i][j] += from_a[i] * from_b[j];
  }
}

// A block of 256 threads makes 128 x 128 results. Sixteen words of shared memory feed 64 products.
__global__ void product_register_tiles(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[big_side][depth], b_tile[depth][big_side];
  const int t = threadIdx.x, x = t % threads_across * results, y = t / threads_across * results;
  const int top = blockIdx.y * big_side, left = blockIdx.x * big_side;
  float sums[results][results] = {};
  for (int first = 0; first < n; first += depth) {
    for (int done = 0; done < big_side * depth; done += big_block) {
      const int i = done + t;
      a_tile[i / depth][i % depth] = a[(top + i / depth) * n + first + i % depth];
      b_tile[i / big_side][i % big_side] = b[(first + i / big_side) * n + left + i % big_side];
    }
    __syncthreads();
    for (int k = 0; k < depth; ++k) {
      float from_a[results], from_b[results];
      for (int i = 0; i < results; ++i) from_a[i] = a_tile[y + i][k];
      for (int j = 0; j < results; ++j) from_b[j] = b_tile[k][x + j];
      add_outer_product(sums, from_a, from_b);
    }
    __syncthreads();
  }
  for (int i = 0; i < results; ++i) {
    for (int j = 0; j < results; ++j) c[(top + y + i) * n + left + x + j] = sums[i][j];
  }
}

__device__ float4 load_four(const float* from) {
  return *reinterpret_cast<const float4*>(from);
}

__device__ void store_four(float* to, float4 four) {
  *reinterpret_cast<float4*>(to) = four;
}

__device__ void load_eight(float (&to)[results], const float* from) {
  const float4 low = load_four(from), high = load_four(from + 4);
  to[0] = low.x, to[1] = low.y, to[2] = low.z, to[3] = low.w;
  to[4] = high.x, to[5] = high.y, to[6] = high.z, to[7] = high.w;
}

// The tile of A is transposed, so a thread's 8 words of it lie side by side, as those of B do.
__global__ void product_vector_loads(const float* a, const float* b, float* c, int n) {
  __shared__ __align__(16) float a_tile[depth][big_side];
  __shared__ __align__(16) float b_tile[depth][big_side];
  const int t = threadIdx.x, x = t % threads_across * results, y = t / threads_across * results;
  const int top = blockIdx.y * big_side, left = blockIdx.x * big_side;
  const int a_row = 4 * t / depth, a_column = 4 * t % depth;
  const int b_row = 4 * t / big_side, b_column = 4 * t % big_side;
  float sums[results][results] = {};
  for (int first = 0; first < n; first += depth) {
    const float4 four = load_four(&a[(top + a_row) * n + first + a_column]);
    a_tile[a_column][a_row] = four.x;
    a_tile[a_column + 1][a_row] = four.y;
    a_tile[a_column + 2][a_row] = four.z;
    a_tile[a_column + 3][a_row] = four.w;
    store_four(&b_tile[b_row][b_column], load_four(&b[(first + b_row) * n + left + b_column]));
    __syncthreads();
    for (int k = 0; k < depth; ++k) {
      float from_a[results], from_b[results];
      load_eight(from_a, &a_tile[k][y]);
      load_eight(from_b, &b_tile[k][x]);
      add_outer_product(sums, from_a, from_b);
    }
    __syncthreads();
  }
  for (int i = 0; i < results; ++i) {
    for (int j = 0; j < results; j += 4) {
      store_four(&c[(top + y + i) * n + left + x + j],
                 {sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]});
    }
  }
}

struct Step {
  const char* name;
  void (*kernel)(const float*, const float*, float*, int);
  int side;  // Of the square of C that a block makes.
  dim3 block;
};

const Step steps[] = {
    {"product_naive", product_naive, 32, {32, 32}},
    {"product_coalesced", product_coalesced, 32, {32, 32}},
    {"product_shared_tiles", product_shared_tiles, 32, {32, 32}},
    {"product_column_per_thread", product_column_per_thread, 64, {512}},
    {"product_register_tiles", product_register_tiles, big_side, {big_block}},
    {"product_vector_loads", product_vector_loads, big_side, {big_block}},
};

void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

// Small whole numbers, so that the arithmetic is exact in any order.
std::vector<float> random_matrix(int n, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<float> matrix(size_t(n) * n);
  for (float& element : matrix) element = static_cast<float>(random() % 9) - 4.0f;
  return matrix;
}

float* copy_to_device(const std::vector<float>& matrix) {
  float* copy = nullptr;
  require(cudaMalloc(&copy, matrix.size() * sizeof(float)));
  require(cudaMemcpy(copy, matrix.data(), matrix.size() * sizeof(float), cudaMemcpyHostToDevice));
  return copy;
}

bool sample_is_right(const std::vector<float>& a, const std::vector<float>& b,
                     const std::vector<float>& c, int n) {
  std::minstd_rand random;
  for (int sample = 0; sample < 512; ++sample) {
    const int row = random() % n, column = random() % n;
    float sum = 0.0f;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
    if (c[row * n + column] != sum) return false;
  }
  return true;
}

template <typename Launch>
float median_milliseconds(Launch launch) {
  cudaEvent_t start, stop;
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&stop));
  launch();  // A warm-up.
  std::array<float, 11> times;
  for (float& time : times) {
    require(cudaEventRecord(start));
    launch();
    require(cudaEventRecord(stop));
    require(cudaEventSynchronize(stop));
    require(cudaEventElapsedTime(&time, start, stop));
  }
  require(cudaEventDestroy(start));
  require(cudaEventDestroy(stop));
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

int main(int argc, char** argv) {
  constexpr int largest = 32768;  // So that an index fits in an int.
  const int n = argc > 1 ? std::atoi(argv[1]) : 256;
  const bool timed = argc == 3 && std::strcmp(argv[2], "--time") == 0;
  if (n <= 0 || n > largest || n % big_side != 0 || (argc > 2 && !timed)) {
    std::fprintf(stderr, "Usage: matrix_ladder [n] [--time], with n a multiple of 128 up to %d\n",
                 largest);
    return 2;
  }

  const std::vector<float> a = random_matrix(n, 2), b = random_matrix(n, 3);
  std::vector<float> c(a.size());
  const size_t bytes = c.size() * sizeof(float);
  float *device_a = copy_to_device(a), *device_b = copy_to_device(b), *device_c = copy_to_device(c);

  bool all_right = true;
  for (const Step& step : steps) {
    const auto launch = [&] {
      const dim3 grid(n / step.side, n / step.side);
      step.kernel<<<grid, step.block>>>(device_a, device_b, device_c, n);
      require(cudaGetLastError());
    };
    require(cudaMemset(device_c, 0xff, bytes));  // NaN, in place of the last step's results.
    launch();
    require(cudaMemcpy(c.data(), device_c, bytes, cudaMemcpyDeviceToHost));
    const bool right = sample_is_right(a, b, c, n);
    all_right &= right;
    if (right && timed) {
      std::printf("%s %.4f\n", step.name, median_milliseconds(launch));
    } else {
      std::printf("%s %s\n", step.name, right ? "ok" : "WRONG");
    }
  }
  for (float* matrix : {device_a, device_b, device_c}) require(cudaFree(matrix));
  return all_right ? 0 : 1;
}
