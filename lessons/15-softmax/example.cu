// Lesson 15: several steps over one row. The ladder standardises each row of a matrix: it
// subtracts the row's mean, and divides by its standard deviation.
//
//   ./warplab explain lessons/15-softmax/example.cu

#include <cmath>

#include "../ladder.cuh"

constexpr unsigned block_size = 256;
constexpr unsigned warps = block_size / 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr unsigned floats_each = 32;  // That a thread of row_in_registers keeps.
constexpr unsigned longest_kept = block_size * floats_each;

// One over the standard deviation. The small constant is for a row of equal values.
__device__ float scale_for(float squares, unsigned columns) {
  return rsqrtf(squares / columns + 1e-6f);
}

__device__ float square(float value) {
  return value * value;
}

//! [thread_per_row]
__global__ void thread_per_row(const float* in, float* out, unsigned columns) {
  const size_t row = blockIdx.x * blockDim.x + threadIdx.x;
  in += row * columns;
  out += row * columns;
  float sum = 0, squares = 0;
  for (unsigned c = 0; c < columns; ++c) sum += in[c];
  const float mean = sum / columns;
  for (unsigned c = 0; c < columns; ++c) squares += square(in[c] - mean);
  const float scale = scale_for(squares, columns);
  for (unsigned c = 0; c < columns; ++c) out[c] = (in[c] - mean) * scale;
}
//! [thread_per_row]

//! [block_sum]
// Every thread gets the sum of the block's values.
__device__ float block_sum(float value) {
  __shared__ float per_warp[warps];
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  if (threadIdx.x % 32 == 0) per_warp[threadIdx.x / 32] = value;
  __syncthreads();
  float sum = 0;
  for (const float part : per_warp) sum += part;
  __syncthreads();  // The next call stores to the same words.
  return sum;
}
//! [block_sum]

//! [find_means]
__global__ void find_means(const float* in, float* means, unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  float sum = 0;
  for (unsigned c = threadIdx.x; c < columns; c += block_size) sum += in[c];
  sum = block_sum(sum);
  if (threadIdx.x == 0) means[blockIdx.x] = sum / columns;
}
//! [find_means]

__global__ void subtract(const float* __restrict__ in, const float* means, float* __restrict__ out,
                         unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;
  const float mean = means[blockIdx.x];
#pragma unroll 4
  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    out[c] = in[c] - mean;
  }
}

__global__ void find_scales(const float* centred, float* scales, unsigned columns) {
  centred += size_t{blockIdx.x} * columns;
  float squares = 0;
  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    squares += square(centred[c]);
  }
  squares = block_sum(squares);
  if (threadIdx.x == 0) scales[blockIdx.x] = scale_for(squares, columns);
}

__global__ void multiply(float* centred, const float* scales, unsigned columns) {
  centred += size_t{blockIdx.x} * columns;
  const float scale = scales[blockIdx.x];
#pragma unroll 4
  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    centred[c] *= scale;
  }
}

//! [three_loops]
__global__ void three_loops(const float* __restrict__ in, float* __restrict__ out,
                            unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;
  float sum = 0, squares = 0;
  for (unsigned c = threadIdx.x; c < columns; c += block_size) sum += in[c];
  const float mean = block_sum(sum) / columns;
  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    squares += square(in[c] - mean);
  }
  const float scale = scale_for(block_sum(squares), columns);
#pragma unroll 4
  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    out[c] = (in[c] - mean) * scale;
  }
}
//! [three_loops]

//! [merge]
// Of some values: their number, their mean, and the sum of their squared distances from it.
struct Summary {
  float count, mean, squares;
};

__device__ Summary merge(Summary a, Summary b) {
  const float count = a.count + b.count, gap = b.mean - a.mean;
  const float weight = __fdividef(b.count, fmaxf(count, 1));  // Not 0 / 0, if both are empty.
  return {count, a.mean + gap * weight, a.squares + b.squares + gap * gap * a.count * weight};
}
//! [merge]

// Every thread gets the summary of the block's values. A kernel may call this only once.
__device__ Summary block_merge(Summary own) {
  __shared__ Summary per_warp[warps];
  //! [merge_lanes]
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    own = merge(own, {__shfl_xor_sync(all_lanes, own.count, distance),
                      __shfl_xor_sync(all_lanes, own.mean, distance),
                      __shfl_xor_sync(all_lanes, own.squares, distance)});
  }
  //! [merge_lanes]
  if (threadIdx.x % 32 == 0) per_warp[threadIdx.x / 32] = own;
  __syncthreads();
  Summary all{0, 0, 0};
  for (const Summary part : per_warp) all = merge(all, part);
  return all;
}

//! [two_loops]
__global__ void two_loops(const float* __restrict__ in, float* __restrict__ out, unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;
  Summary own{0, 0, 0};
  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    own = merge(own, {1, in[c], 0});
  }
  const Summary row = block_merge(own);
  const float scale = scale_for(row.squares, columns);
#pragma unroll 4
  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    out[c] = (in[c] - row.mean) * scale;
  }
}
//! [two_loops]

//! [row_in_shared]
__global__ void row_in_shared(const float* in, float* out, unsigned columns) {
  extern __shared__ float kept[];
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;
  float sum = 0, squares = 0;
#pragma unroll 8
  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    const float value = in[c];
    kept[c] = value;
    sum += value;
  }
  const float mean = block_sum(sum) / columns;
  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    squares += square(kept[c] - mean);
  }
  const float scale = scale_for(block_sum(squares), columns);
  for (unsigned c = threadIdx.x; c < columns; c += block_size) {
    out[c] = (kept[c] - mean) * scale;
  }
}
//! [row_in_shared]

//! [row_in_registers]
__global__ void row_in_registers(const float* in, float* out, unsigned columns) {
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;
  float kept[floats_each], sum = 0, squares = 0;
#pragma unroll
  for (unsigned k = 0; k < floats_each; ++k) {
    const unsigned c = k * block_size + threadIdx.x;
    kept[k] = c < columns ? in[c] : 0;
    sum += kept[k];
  }
  const float mean = block_sum(sum) / columns;
#pragma unroll
  for (unsigned k = 0; k < floats_each; ++k) {
    if (k * block_size + threadIdx.x < columns) squares += square(kept[k] - mean);
  }
  const float scale = scale_for(block_sum(squares), columns);
#pragma unroll
  for (unsigned k = 0; k < floats_each; ++k) {
    const unsigned c = k * block_size + threadIdx.x;
    if (c < columns) out[c] = (kept[k] - mean) * scale;
  }
}
//! [row_in_registers]

// Hands each step of the ladder to `use`, as a name and a function that launches it. `rows` is a
// multiple of 32, and `columns` is at most `longest_kept`.
template <typename Use>
void for_each_step(const float* in, float* out, unsigned rows, unsigned columns, Use use) {
  const ladder::Array<float> means(rows), scales(rows);
  use("thread_per_row", [&] { thread_per_row<<<rows / 32, 32>>>(in, out, columns); });
  use("four_kernels", [&] {
    //! [four_kernels]
    find_means<<<rows, block_size>>>(in, means, columns);     // Reads.
    subtract<<<rows, block_size>>>(in, means, out, columns);  // Reads and writes.
    find_scales<<<rows, block_size>>>(out, scales, columns);  // Reads.
    multiply<<<rows, block_size>>>(out, scales, columns);     // Reads and writes.
    //! [four_kernels]
  });
  use("three_loops", [&] { three_loops<<<rows, block_size>>>(in, out, columns); });
  use("two_loops", [&] { two_loops<<<rows, block_size>>>(in, out, columns); });
  use("row_in_shared", [&] {
    //! [launch_shared]
    row_in_shared<<<rows, block_size, columns * sizeof(float)>>>(in, out, columns);
    //! [launch_shared]
  });
  use("row_in_registers", [&] { row_in_registers<<<rows, block_size>>>(in, out, columns); });
}

// Whole numbers that lie far from 0, and close together.
std::vector<float> scrambled_values(size_t count) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = 1000 + ladder::scrambled(i) % 16;
  return values;
}

std::vector<double> standardised(const std::vector<float>& values, unsigned columns) {
  std::vector<double> result;
  for (size_t first = 0; first < values.size(); first += columns) {
    const float* row = &values[first];
    double mean = 0, variance = 0;
    for (unsigned c = 0; c < columns; ++c) mean += double{row[c]} / columns;
    for (unsigned c = 0; c < columns; ++c) variance += (row[c] - mean) * (row[c] - mean) / columns;
    for (unsigned c = 0; c < columns; ++c) result.push_back((row[c] - mean) / std::sqrt(variance));
  }
  return result;
}

// As ladder::check, but each kernel rounds in its own way.
bool check_near(const char* kernel, const ladder::Array<float>& out,
                const std::vector<double>& expected) {
  const std::vector<float> result = out.values();
  const bool ok = std::equal(result.begin(), result.end(), expected.begin(),
                             [](float got, double want) { return std::abs(got - want) < 1e-3; });
  std::printf("%-24s %s\n", kernel, ok ? "ok" : "WRONG");
  ladder::require(cudaMemset(out, 0, result.size() * sizeof(float)));
  return ok;
}

void time_ladder() {
  constexpr unsigned count = 64 << 20;
  constexpr size_t bytes = 2 * sizeof(float) * count;
  const ladder::Array<float> in(scrambled_values(count)), out(count);
  for_each_step(in, out, count / longest_kept, longest_kept,
                [&](const char* name, auto launch) { ladder::time(name, bytes, launch); });

  // The rows of all resident blocks are together far larger than the caches.
  constexpr unsigned columns = 65536, rows = count / columns;
  ladder::time("three_loops_long", bytes,
               [&] { three_loops<<<rows, block_size>>>(in, out, columns); });
  ladder::time("two_loops_long", bytes, [&] { two_loops<<<rows, block_size>>>(in, out, columns); });
}

int main(int argc, char** argv) {
  constexpr unsigned rows = 32, columns = longest_kept;
  const std::vector<float> values = scrambled_values(rows * columns);
  const std::vector<double> expected = standardised(values, columns);
  const ladder::Array<float> in(values), out(values.size());

  bool ok = true;
  for_each_step(in, out, rows, columns, [&](const char* name, auto launch) {
    launch();
    ok &= check_near(name, out, expected);
  });
  if (ladder::timing_wanted(argc, argv)) time_ladder();
  return ok ? 0 : 1;
}
