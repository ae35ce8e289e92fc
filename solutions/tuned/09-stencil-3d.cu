#include "task.hpp"

constexpr int border = 5;
constexpr int block_warps = 14;  // One above another in y, so that they share rows in the L1 cache.
constexpr unsigned all_lanes = 0xffffffff;

// A thread computes a brick of cells: Width along x, `height` along y and `depth` along z.
constexpr int height = 1;
constexpr int depth = 4;
static_assert(height <= border && depth <= border, "a brick that overhangs must stay in the field");

// Neighbouring cells of a row, which move in one access.
template <int Width>
struct alignas(Width * sizeof(float)) Run {
  float cell[Width];
};

__device__ void store_run(float* at, int x, int nx, Run<1> run) {
  if (x >= border && x < nx - border) *at = run.cell[0];
}

// The border must not change. Of each run that straddles it, a pair and one more cell are stored.
__device__ void store_run(float* at, int x, int nx, Run<4> run) {
  static_assert(border == 5);
  const auto& [a, b, c, d] = run.cell;
  if (x >= border && x + 4 <= nx - border) *reinterpret_cast<Run<4>*>(at) = run;
  const bool left = x == 4;
  if (left || x == nx - 8) {
    *reinterpret_cast<float2*>(at + (left ? 2 : 0)) = left ? float2{c, d} : float2{a, b};
    at[left ? 1 : 2] = left ? b : c;
  }
}

template <int Width>
__global__ void __launch_bounds__(32 * block_warps, 2)
    bricks(const float* __restrict__ phase, float* __restrict__ slope, int nx, int ny, int nz,
           float aa, float kappa) {
  const int lane = threadIdx.x;
  const int x = (blockIdx.x * 32 + lane) * Width;
  const int y = border + (blockIdx.y * block_warps + threadIdx.y) * height;
  const int z = border + blockIdx.z * depth;
  if (y >= ny - border) return;
  const ptrdiff_t row = nx, plane = row * ny;

  // A lane past the row's end must still shuffle, so it loads the last run again.
  const size_t first = size_t(z) * plane + y * row + min(x, nx - Width);
  const float* corner = phase + first;

  //! [load_brick]
  // The brick, and the runs that touch its faces in y and z.
  Run<Width> runs[depth + 2][height + 2];
#pragma unroll
  for (int k = -1; k <= depth; ++k) {
#pragma unroll
    for (int j = -1; j <= height; ++j) {
      if ((k < 0 || k == depth) && (j < 0 || j == height)) continue;
      runs[k + 1][j + 1] = *reinterpret_cast<const Run<Width>*>(corner + (k * plane + j * row));
    }
  }

  // Only a warp's two end lanes load a neighbour in x. The others get theirs by a shuffle.
  float beyond[depth][height] = {};
  if (lane == 0 || lane == 31) {
    const float* side = corner + (lane == 0 ? -1 : Width);
#pragma unroll
    for (int k = 0; k < depth; ++k) {
#pragma unroll
      for (int j = 0; j < height; ++j) beyond[k][j] = side[k * plane + j * row];
    }
  }
  //! [load_brick]

#pragma unroll
  for (int k = 0; k < depth; ++k) {
#pragma unroll
    for (int j = 0; j < height; ++j) {
      const Run<Width>& own = runs[k + 1][j + 1];
      const float from_left = __shfl_up_sync(all_lanes, own.cell[Width - 1], 1);
      const float from_right = __shfl_down_sync(all_lanes, own.cell[0], 1);
      const float first_left = lane == 0 ? beyond[k][j] : from_left;
      const float last_right = lane == 31 ? beyond[k][j] : from_right;

      Run<Width> result;
#pragma unroll
      for (int c = 0; c < Width; ++c) {
        const float p = own.cell[c];
        const float s = (c > 0 ? own.cell[c - 1] : first_left) +
                        (c + 1 < Width ? own.cell[c + 1] : last_right) + runs[k + 1][j].cell[c] +
                        runs[k + 1][j + 2].cell[c] + runs[k][j + 1].cell[c] +
                        runs[k + 2][j + 1].cell[c];
        result.cell[c] = aa * p * (p - 1.0f) * (2.0f * p - 1.0f) - kappa * (s - 6.0f * p);
      }
      if (y + j < ny - border && z + k < nz - border) {
        store_run(slope + first + (k * plane + j * row), x, nx, result);
      }
    }
  }
}

unsigned blocks_for(int count, int per_block) {
  return (count + per_block - 1) / per_block;
}

void phase_field_slope(float* fields, int nx, int ny, int nz, float aa, float kappa) {
  if (nx <= 2 * border || ny <= 2 * border || nz <= 2 * border) return;
  const size_t cells = size_t(nx) * ny * nz;

  // Every row starts at a multiple of 16 bytes only when 4 divides nx. With 12 cells, one run would
  // straddle both borders.
  const int width = nx % 4 == 0 && nx > 12 ? 4 : 1;
  const auto kernel = width == 4 ? bricks<4> : bricks<1>;
  const dim3 grid(blocks_for(nx - border, 32 * width),
                  blocks_for(ny - 2 * border, height * block_warps),
                  blocks_for(nz - 2 * border, depth));
  kernel<<<grid, dim3(32, block_warps)>>>(fields + 4 * cells, fields + 5 * cells, nx, ny, nz, aa,
                                          kappa);
}
