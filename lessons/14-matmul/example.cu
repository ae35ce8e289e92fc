// Lesson 14: tiles in shared memory and in registers. Two sets of sensors are read at k moments: a
// has a row of m readings for each moment, and b a row of n. The ladder scores every pair:
//
//   c[i][j] = the sum over l of a[l][i] * b[l][j]
//
//   ./warplab explain lessons/14-matmul/example.cu
//
// The first two kernels need sizes that are multiples of 32.

#include "../ladder.cuh"

//! [pairs_direct]
// Launched with blocks of 32 x 8, and a thread for each result.
__global__ void pairs_direct(const float* a, const float* b, float* c, unsigned m, unsigned n,
                             unsigned k) {
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (unsigned l = 0; l < k; ++l) {
    const float from_a = a[l * m + row];
    const float from_b = b[l * n + column];
    sum += from_a * from_b;
  }
  c[row * n + column] = sum;
}
//! [pairs_direct]

//! [pairs_shared]
// Launched with blocks of 32 x 32, one for each tile of c.
__global__ void pairs_shared(const float* a, const float* b, float* c, unsigned m, unsigned n,
                             unsigned k) {
  constexpr unsigned side = 32;
  __shared__ float a_tile[side][side], b_tile[side][side];
  const unsigned top = blockIdx.y * side, left = blockIdx.x * side;
  const unsigned x = threadIdx.x, y = threadIdx.y;

  float sum = 0;
  for (unsigned start = 0; start < k; start += side) {
    a_tile[y][x] = a[(start + y) * m + top + x];
    b_tile[y][x] = b[(start + y) * n + left + x];
    __syncthreads();  // The tiles are full.
    for (unsigned l = 0; l < side; ++l) sum += a_tile[l][y] * b_tile[l][x];
    __syncthreads();  // Nobody needs them any more.
  }
  c[(top + y) * n + left + x] = sum;
}
//! [pairs_shared]

constexpr unsigned block_side = 16, block_size = block_side * block_side;
constexpr unsigned depth = block_side;

//! [global_to_shared]
// Fills `tile` from a matrix, starting at [top][left]. What lies outside the matrix becomes 0.
template <unsigned width>
__device__ void global_to_shared(float (&tile)[depth][width], const float* matrix, unsigned top,
                                 unsigned left, unsigned rows, unsigned columns) {
  const unsigned x = threadIdx.x, y = threadIdx.y;
  for (unsigned at = 0; at < width; at += block_side) {
    const unsigned row = top + y, column = left + at + x;
    tile[y][at + x] = row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
  }
}
//! [global_to_shared]

//! [place]
// Where thread t's row or column number i lies in the tile. They come in runs of `run` neighbours,
// and the threads' runs lie side by side.
template <unsigned run>
__device__ unsigned place(unsigned t, unsigned i) {
  return (i / run * block_side + t) * run + i % run;
}
//! [place]

// For blocks of 16 x 16. A thread has a patch of `each` by `each` results.
template <unsigned each, unsigned run>
__device__ void pairs_in_patches(const float* a, const float* b, float* c, unsigned m, unsigned n,
                                 unsigned k) {
  //! [patches]
  constexpr unsigned side = block_side * each;
  __shared__ alignas(16) float a_tile[depth][side];
  __shared__ alignas(16) float b_tile[depth][side];
  const unsigned top = blockIdx.y * side, left = blockIdx.x * side;
  const unsigned x = threadIdx.x, y = threadIdx.y;

  float sums[each][each] = {};
  for (unsigned start = 0; start < k; start += depth) {
    global_to_shared(a_tile, a, start, top, k, m);
    global_to_shared(b_tile, b, start, left, k, n);
    __syncthreads();
#pragma unroll
    for (unsigned l = 0; l < depth; ++l) {
      float from_a[each], from_b[each];
      for (unsigned i = 0; i < each; ++i) from_a[i] = a_tile[l][place<run>(y, i)];
      for (unsigned j = 0; j < each; ++j) from_b[j] = b_tile[l][place<run>(x, j)];
      for (unsigned i = 0; i < each; ++i) {
        for (unsigned j = 0; j < each; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
    __syncthreads();
  }
  //! [patches]

  //! [store]
#pragma unroll
  for (unsigned i = 0; i < each; ++i) {
#pragma unroll
    for (unsigned j = 0; j < each; ++j) {
      const unsigned row = top + place<run>(y, i), column = left + place<run>(x, j);
      if (row < m && column < n) c[row * n + column] = sums[i][j];
    }
  }
  //! [store]
}

__global__ void pairs_4x4(const float* a, const float* b, float* c, unsigned m, unsigned n,
                          unsigned k) {
  pairs_in_patches<4, 4>(a, b, c, m, n, k);
}

__global__ void __launch_bounds__(block_size, 2)
    pairs_8x8(const float* a, const float* b, float* c, unsigned m, unsigned n, unsigned k) {
  pairs_in_patches<8, 8>(a, b, c, m, n, k);
}

//! [bounds]
__global__ void __launch_bounds__(block_size, 2)
    pairs_fours(const float* a, const float* b, float* c, unsigned m, unsigned n, unsigned k) {
  pairs_in_patches<8, 4>(a, b, c, m, n, k);
}

__global__ void __launch_bounds__(block_size, 4)
    pairs_squeezed(const float* a, const float* b, float* c, unsigned m, unsigned n, unsigned k) {
  pairs_in_patches<8, 4>(a, b, c, m, n, k);
}
//! [bounds]

// One warp's first load from a row of b's tile, as pairs_8x8 makes it, and as pairs_fours does.
__global__ void first_loads(float4* out) {
  __shared__ float4 row[32];
  const unsigned lane = threadIdx.x, x = lane % block_side;
  row[lane] = out[lane];
  __syncwarp();
  //! [runs_of_eight]
  out[lane] = row[2 * x];
  //! [runs_of_eight]
  //! [runs_of_four]
  out[32 + lane] = row[x];
  //! [runs_of_four]
}

struct Step {
  const char* name;
  void (*kernel)(const float*, const float*, float*, unsigned, unsigned, unsigned);
  dim3 block;
  unsigned each;

  void launch(const float* a, const float* b, float* c, unsigned m, unsigned n, unsigned k) const {
    const unsigned columns = block.x * each, rows = block.y * each;
    kernel<<<dim3((n + columns - 1) / columns, (m + rows - 1) / rows), block>>>(a, b, c, m, n, k);
  }
};

// Small whole numbers, so that every sum is exact in any order.
std::vector<float> readings(size_t count, size_t seed) {
  std::vector<float> values(count);
  for (size_t at = 0; at < count; ++at) values[at] = ladder::scrambled(seed + at) % 16 - 7.0f;
  return values;
}

bool check(const Step& step, unsigned m, unsigned n, unsigned k) {
  const std::vector<float> a = readings(k * m, 0), b = readings(k * n, k * m);
  std::vector<float> expected(m * n);
  for (unsigned l = 0; l < k; ++l) {
    for (unsigned at = 0; at < m * n; ++at) expected[at] += a[l * m + at / n] * b[l * n + at % n];
  }
  const ladder::Array<float> device_a(a), device_b(b), c(m * n);
  step.launch(device_a, device_b, c, m, n, k);
  return ladder::check(step.name, c, expected);
}

int main(int argc, char** argv) {
  const dim3 square(block_side, block_side);
  const Step steps[] = {
      {"pairs_direct", pairs_direct, dim3(32, 8), 1},
      {"pairs_shared", pairs_shared, dim3(32, 32), 1},
      {"pairs_4x4", pairs_4x4, square, 4},
      {"pairs_8x8", pairs_8x8, square, 8},
      {"pairs_fours", pairs_fours, square, 8},
      {"pairs_squeezed", pairs_squeezed, square, 8},
  };
  bool ok = true;
  for (const Step& step : steps) ok &= check(step, 128, 128, 32);
  ok &= check({"pairs_8x8, ragged", pairs_8x8, square, 8}, 131, 41, 19);
  const ladder::Array<float4> loaded(64);
  first_loads<<<1, 32>>>(loaded);

  if (ladder::timing_wanted(argc, argv)) {
    constexpr unsigned side = 2048;
    const ladder::Array<float> a(readings(side * side, 0)), b(readings(side * side, 1));
    const ladder::Array<float> c(side * side);
    for (const Step& step : steps) {
      ladder::time_arithmetic(step.name, 2.0 * side * side * side,
                              [&] { step.launch(a, b, c, side, side, side); });
    }
  }
  return ok ? 0 : 1;
}
