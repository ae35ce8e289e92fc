// Tiles for the block, the warp and the thread, with every load a step ahead of its use.
#include "task.hpp"

constexpr int tile_rows = 128;
constexpr int tile_columns = 256;
constexpr int depth = 8;
constexpr int rows_each = 8;
constexpr int columns_each = 16;
constexpr int lanes_down = 4;

constexpr int lanes_across = 32 / lanes_down;
constexpr int warps_across = tile_columns / (lanes_across * columns_each);
constexpr int block_size = tile_rows * tile_columns / (rows_each * columns_each);

// The block copies float4s: so many to a row of each tile, and so many for each thread.
constexpr int a_fours = depth / 4, a_loads = tile_rows * a_fours / block_size;
constexpr int b_fours = tile_columns / 4, b_loads = depth * b_fours / block_size;

struct Tiles {
  // Turned, so that a thread's rows are neighbours. The spare floats keep its stores in 32 banks.
  float a[depth][tile_rows + 4];
  float b[depth][tile_columns];
};

// Four floats of a matrix's row, with zeros outside it.
template <bool whole>
__device__ float4 load_four(const float* matrix, int row, int column, int rows, int columns) {
  const float* const from = matrix + row * columns + column;
  if (whole) return *reinterpret_cast<const float4*>(from);
  const auto one = [&](int at) { return row < rows && column + at < columns ? from[at] : 0; };
  return {one(0), one(1), one(2), one(3)};
}

// A thread's values lie in fours, and a warp's fours side by side, so no request has a conflict.
template <int count>
__device__ void load_fours(const float* from, int lanes, float (&to)[count]) {
#pragma unroll
  for (int at = 0; at < count; at += 4) {
    const float4 four = *reinterpret_cast<const float4*>(from + at * lanes);
    to[at] = four.x, to[at + 1] = four.y, to[at + 2] = four.z, to[at + 3] = four.w;
  }
}

// Down one column and up the next, so that each multiply-add shares an operand with the one before.
__device__ void add_products(const float (&a)[rows_each], const float (&b)[columns_each],
                             float (&sums)[rows_each][columns_each]) {
#pragma unroll
  for (int j = 0; j < columns_each; ++j) {
#pragma unroll
    for (int turn = 0; turn < rows_each; ++turn) {
      const int i = j % 2 == 0 ? turn : rows_each - 1 - turn;
      sums[i][j] += a[i] * b[j];
    }
  }
}

template <bool whole>
__global__ void __launch_bounds__(block_size, 1)
    multiply_tiles(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
                   int m, int n, int k) {
  __shared__ alignas(16) Tiles tiles[2];
  const unsigned thread = threadIdx.x, lane = thread % 32, warp = thread / 32;
  const int top = blockIdx.y * tile_rows, left = blockIdx.x * tile_columns;
  const int y = warp / warps_across * lanes_down * rows_each + lane / lanes_across * 4;
  const int x = warp % warps_across * lanes_across * columns_each + lane % lanes_across * 4;

  const int a_row = thread / a_fours, a_column = thread % a_fours * 4;
  const int b_row = thread / b_fours, b_column = thread % b_fours * 4;
  float4 next_a[a_loads], next_b[b_loads];
  const auto global_to_registers = [&](int start) {
#pragma unroll
    for (int at = 0; at < a_loads; ++at)
      next_a[at] =
          load_four<whole>(a, top + a_row + at * block_size / a_fours, start + a_column, m, k);
#pragma unroll
    for (int at = 0; at < b_loads; ++at)
      next_b[at] =
          load_four<whole>(b, start + b_row + at * block_size / b_fours, left + b_column, k, n);
  };
  const auto registers_to_shared = [&](Tiles& to) {
#pragma unroll
    for (int at = 0; at < a_loads; ++at) {
      const int row = a_row + at * block_size / a_fours;
      to.a[a_column][row] = next_a[at].x;
      to.a[a_column + 1][row] = next_a[at].y;
      to.a[a_column + 2][row] = next_a[at].z;
      to.a[a_column + 3][row] = next_a[at].w;
    }
#pragma unroll
    for (int at = 0; at < b_loads; ++at)
      reinterpret_cast<float4&>(to.b[b_row + at * block_size / b_fours][b_column]) = next_b[at];
  };

  float sums[rows_each][columns_each] = {};
  float own_a[2][rows_each], own_b[2][columns_each];
  const auto shared_to_registers = [&](const Tiles& from, int step) {
    load_fours(&from.a[step][y], lanes_down, own_a[step % 2]);
    load_fours(&from.b[step][x], lanes_across, own_b[step % 2]);
  };

  //! [pipeline]
  global_to_registers(0);
  registers_to_shared(tiles[0]);
  __syncthreads();
  shared_to_registers(tiles[0], 0);
  for (int start = 0, now = 0; start < k; start += depth, now ^= 1) {
    if (start + depth < k) global_to_registers(start + depth);
#pragma unroll
    for (int step = 0; step < depth; ++step) {
      if (step + 1 < depth) {
        shared_to_registers(tiles[now], step + 1);
      } else {
        // The last reads of the other tiles were before the previous barrier, so one will do.
        registers_to_shared(tiles[now ^ 1]);
        __syncthreads();
        shared_to_registers(tiles[now ^ 1], 0);
      }
      add_products(own_a[step % 2], own_b[step % 2], sums);
    }
  }
  //! [pipeline]

  // Single floats: with vector stores here, ptxas makes the loop above a third slower.
#pragma unroll
  for (int i = 0; i < rows_each; ++i) {
    const int row = top + y + i / 4 * lanes_down * 4 + i % 4;
#pragma unroll
    for (int j = 0; j < columns_each; j += 4) {
      const int column = left + x + j * lanes_across;
#pragma unroll
      for (int at = 0; at < 4; ++at) {
        if (row < m && column + at < n) c[row * n + column + at] = sums[i][j + at];
      }
    }
  }
}

unsigned tiles_for(size_t count, int side) {
  return (count + side - 1) / side;
}

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  if (m == 0 || n == 0) return;
  const bool whole = m % tile_rows == 0 && n % tile_columns == 0 && k % depth == 0 && k != 0;
  const auto kernel = whole ? multiply_tiles<true> : multiply_tiles<false>;
  const dim3 grid(tiles_for(n, tile_columns), tiles_for(m, tile_rows));
  kernel<<<grid, block_size>>>(a, b, c, m, n, k);
}
