// A capped grid strides over `out`, and finds each element's row and column by division.

#include <algorithm>
#include <type_traits>

#include "task.hpp"

constexpr int block_size = 256;
constexpr int most_blocks = 1048576;
constexpr int index_bits = 64;

using Index = std::conditional_t<index_bits == 64, size_t, unsigned>;

__global__ void gather_elements(const float* in, float* out, Index rows, Index columns) {
  const Index step = gridDim.x * blockDim.x;
  for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < rows * columns; i += step) {
    out[i] = in[i % rows * columns + i / rows];
  }
}

void transpose(const float* in, float* out, size_t rows, size_t columns) {
  const size_t n = rows * columns;
  if (n == 0) return;
  const unsigned blocks = std::min<size_t>((n + block_size - 1) / block_size, most_blocks);
  gather_elements<<<blocks, block_size>>>(in, out, rows, columns);
}
