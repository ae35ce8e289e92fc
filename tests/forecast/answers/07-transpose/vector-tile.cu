// A tile in shared memory is filled and emptied by vectors of `width` floats, if the matrix's sides
// allow it. With `down_first`, neighbouring blocks take tiles one above another.

#include "task.hpp"

constexpr int side = 64;
constexpr int block_size = 256;
constexpr int width = 4;
constexpr int padding = 1;
constexpr int down_first = 0;

template <int count>
struct alignas(4 * count) Floats {
  float at[count];
};

template <int count>
__global__ void turn_tile(const float* in, float* out, unsigned rows, unsigned columns,
                          unsigned across, unsigned down) {
  __shared__ float tile[side][side + padding];
  const unsigned top = side * (down_first ? blockIdx.x % down : blockIdx.x / across);
  const unsigned left = side * (down_first ? blockIdx.x / down : blockIdx.x % across);

  for (unsigned i = count * threadIdx.x; i < side * side; i += count * block_size) {
    const unsigned r = i / side, c = i % side;
    if (top + r >= rows || left + c >= columns) continue;
    const auto vector =
        *reinterpret_cast<const Floats<count>*>(&in[(top + r) * columns + left + c]);
    for (int k = 0; k < count; ++k) tile[r][c + k] = vector.at[k];
  }
  __syncthreads();
  for (unsigned i = count * threadIdx.x; i < side * side; i += count * block_size) {
    const unsigned r = i % side, c = i / side;
    if (top + r >= rows || left + c >= columns) continue;
    Floats<count> vector;
    for (int k = 0; k < count; ++k) vector.at[k] = tile[r + k][c];
    *reinterpret_cast<Floats<count>*>(&out[(left + c) * rows + top + r]) = vector;
  }
}

void transpose(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const unsigned across = (columns + side - 1) / side, down = (rows + side - 1) / side;
  const auto kernel = rows % width == 0 && columns % width == 0 ? turn_tile<width> : turn_tile<1>;
  kernel<<<across * down, block_size>>>(in, out, rows, columns, across, down);
}
