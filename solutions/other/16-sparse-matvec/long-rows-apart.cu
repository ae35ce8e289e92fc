// Four lanes take each short row. A long row is cut into pieces and put on a list, and a second
// kernel gives each piece a warp.

#include <algorithm>

#include "task.hpp"

namespace {

constexpr int kThreads = 256;
constexpr int kLanes = 4;
constexpr uint32_t kLongestShortRow = 96;
constexpr uint32_t kPiece = 1024;
constexpr size_t kMostBlocks = 4096;

struct Piece {
  uint32_t row, start;
};

// Every long row has over kLongestShortRow entries for each of its pieces.
__device__ Piece pieces[(1 << 26) / kLongestShortRow];
__device__ uint32_t piece_count;

struct Product {
  const uint32_t* row_starts;
  const uint32_t* columns;
  const float* values;
  const float* x;
  float* y;
};

// Each group of kWidth lanes adds up its own range of entries. The whole warp must call this.
template <int kWidth>
__device__ float SumRange(const Product& p, uint32_t start, uint32_t end) {
  float sum = 0;
  for (uint32_t e = start + threadIdx.x % kWidth; e < end; e += kWidth) {
    sum += p.values[e] * p.x[p.columns[e]];
  }
  for (int mask = 1; mask < kWidth; mask *= 2) sum += __shfl_xor_sync(~0u, sum, mask);
  return sum;
}

__global__ void ClearList() {
  piece_count = 0;
}

__global__ void ShortRows(Product p, uint32_t rows) {
  const uint32_t row = (blockIdx.x * kThreads + threadIdx.x) / kLanes;
  const uint32_t start = p.row_starts[min(row, rows)], end = p.row_starts[min(row + 1, rows)];
  const bool is_long = end - start > kLongestShortRow;
  const float sum = SumRange<kLanes>(p, start, is_long ? start : end);
  if (row >= rows || threadIdx.x % kLanes != 0) return;
  p.y[row] = sum;  // For a long row it is 0, which the pieces add to.
  if (!is_long) return;
  uint32_t slot = atomicAdd(&piece_count, (end - start + kPiece - 1) / kPiece);
  for (uint32_t e = start; e < end; e += kPiece) pieces[slot++] = {row, e};
}

__global__ void LongRows(Product p) {
  const uint32_t warps = gridDim.x * kThreads / 32, count = piece_count;
  for (uint32_t i = (blockIdx.x * kThreads + threadIdx.x) / 32; i < count; i += warps) {
    const auto [row, start] = pieces[i];
    const float sum = SumRange<32>(p, start, min(start + kPiece, p.row_starts[row + 1]));
    if (threadIdx.x % 32 == 0) atomicAdd(&p.y[row], sum);
  }
}

}  // namespace

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  if (rows == 0) return;
  const Product product{row_starts, columns, values, x, y};
  ClearList<<<1, 1>>>();
  ShortRows<<<(rows * kLanes + kThreads - 1) / kThreads, kThreads>>>(product, rows);
  // The host cannot see how long the list is, so the grid strides over it.
  LongRows<<<std::min(nonzeros / (4 * kPiece) + 1, kMostBlocks), kThreads>>>(product);
}
