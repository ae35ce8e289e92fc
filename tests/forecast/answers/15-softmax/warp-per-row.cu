// The warps of a capped grid take rows in turn, and go over each three times. With `chunks`, a lane
// takes one run of the row rather than every 32nd float.

#include <algorithm>
#include <cfloat>

#include "task.hpp"

constexpr int warps = 8;
constexpr int most_blocks = 65535;
constexpr int chunks = 0;

__global__ void normalise_rows(const float* in, float* out, int rows, int columns) {
  const int lane = threadIdx.x, run = (columns + 31) / 32;
  const int first = chunks ? lane * run : lane, step = chunks ? 1 : 32;
  const int end = chunks ? min(first + run, columns) : columns;
  for (int row = blockIdx.x * warps + threadIdx.y; row < rows; row += gridDim.x * warps) {
    const float* from = in + row * columns;
    float top = -FLT_MAX, sum = 0.0f;
    for (int c = first; c < end; c += step) top = fmaxf(top, from[c]);
    for (int distance = 16; distance > 0; distance /= 2)
      top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, distance));
    for (int c = first; c < end; c += step) sum += expf(from[c] - top);
    for (int distance = 16; distance > 0; distance /= 2)
      sum += __shfl_xor_sync(0xffffffff, sum, distance);
    for (int c = first; c < end; c += step) out[row * columns + c] = expf(from[c] - top) / sum;
  }
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  const unsigned blocks = std::min<size_t>((rows + warps - 1) / warps, most_blocks);
  normalise_rows<<<blocks, dim3(32, warps)>>>(in, out, rows, columns);
}
