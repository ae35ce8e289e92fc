// A block mirrors one segment of a row. Spare shared memory cuts the occupancy.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int items = 1;
constexpr int spare_kib = 0;

constexpr int segment = block_size * items;
constexpr int segments = 1024 / segment;

__global__ void mirror_segment(const uchar4* in, uchar4* out) {
  __shared__ uchar4 tile[segment];
  const size_t row = blockIdx.x / segments;
  const int first = blockIdx.x % segments * segment;
  for (int k = 0; k < items; ++k) {
    const int x = k * block_size + threadIdx.x;
    tile[x] = in[row * 1024 + first + x];
  }
  __syncthreads();
  for (int k = 0; k < items; ++k) {
    const int x = k * block_size + threadIdx.x;
    out[row * 1024 + 1024 - segment - first + x] = tile[segment - 1 - x];
  }
}

void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  if (rows > 0) mirror_segment<<<rows * segments, block_size, spare_kib * 1024>>>(in, out);
}
