// Right: tall tables are counted in global memory, and wide ones in bytes only if those suffice.
#include "task.hpp"

template <class Count>
__device__ uint32_t most_frequent(const Count* counts, size_t stride) {
  uint32_t mode = 0;
  for (unsigned v = 1; v < 32; ++v)
    if (counts[v * stride] > counts[mode * stride]) mode = v;
  return mode;
}

template <class Count>
__global__ void find_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  __shared__ Count counts[32 * 128];
  const size_t t = threadIdx.x, column = size_t{blockIdx.x} * 128 + t;
  if (column >= columns) return;
  for (unsigned v = 0; v < 32; ++v) counts[v * 128 + t] = 0;
  for (size_t r = 0; r < rows; ++r) ++counts[in[r * columns + column] * 128 + t];
  out[column] = most_frequent(counts + t, 128);
}

// Each thread counts 64 values of the table, whichever columns they are in.
__global__ void count_all(const uint32_t* in, uint32_t* counts, size_t cells, size_t columns) {
  const size_t step = size_t{gridDim.x} * 256;
  for (size_t i = size_t{blockIdx.x} * 256 + threadIdx.x; i < cells; i += step)
    atomicAdd(&counts[i % columns * 32 + in[i]], 1);
}

__global__ void pick(const uint32_t* counts, uint32_t* out, size_t columns) {
  const size_t column = size_t{blockIdx.x} * 128 + threadIdx.x;
  if (column < columns) out[column] = most_frequent(counts + column * 32, 1);
}

void column_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns) {
  if (columns == 0) return;
  const unsigned blocks = (columns + 127) / 128;
  if (rows < 256 && columns >= 100000) {
    find_modes<uint8_t><<<blocks, 128>>>(in, out, rows, columns);
  } else if (rows < 20000) {
    find_modes<uint32_t><<<blocks, 128>>>(in, out, rows, columns);
  } else {
    uint32_t* counts;
    cudaMalloc(&counts, columns * 32 * sizeof(uint32_t));
    cudaMemsetAsync(counts, 0, columns * 32 * sizeof(uint32_t));
    count_all<<<rows * columns / 16384 + 1, 256>>>(in, counts, rows * columns, columns);
    pick<<<blocks, 128>>>(counts, out, columns);
    cudaFree(counts);
  }
}
