// Each warp turns padded tiles of 32 x 32 on its own, `tiles_each` in a row, so it needs only
// __syncwarp. It loads `batch` rows into registers before it puts any in the tile.
#include "task.hpp"

constexpr int warps = 4;
constexpr int batch = 8;
constexpr int tiles_each = 1;

__global__ void turn(const float* in, float* out, unsigned rows, unsigned columns, unsigned across,
                     unsigned tiles) {
  __shared__ float tile[warps][32][33];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const unsigned first = (blockIdx.x * warps + warp) * tiles_each;
  for (unsigned t = first; t < first + tiles_each && t < tiles; ++t) {
    const unsigned top = t / across * 32, left = t % across * 32;
#pragma unroll 1
    for (unsigned y = 0; y < 32; y += batch) {
      float held[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        const bool inside = top + y + k < rows && left + lane < columns;
        held[k] = inside ? in[(top + y + k) * columns + left + lane] : 0.0f;
      }
#pragma unroll
      for (int k = 0; k < batch; ++k) tile[warp][y + k][lane] = held[k];
    }
    __syncwarp();
    for (unsigned y = 0; y < 32; ++y) {
      if (left + y < columns && top + lane < rows)
        out[(left + y) * rows + top + lane] = tile[warp][lane][y];
    }
    __syncwarp();
  }
}

void transpose(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const unsigned across = (columns + 31) / 32;
  const unsigned tiles = across * ((rows + 31) / 32);
  const unsigned blocks = (tiles + warps * tiles_each - 1) / (warps * tiles_each);
  turn<<<blocks, warps * 32>>>(in, out, rows, columns, across, tiles);
}
