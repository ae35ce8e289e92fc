// Each thread takes a whole row, which needs no reduction. But the lanes of a request are then a
// row apart, and each uses an eighth of its sector.
// expect: efficient uncoalesced

#include <cfloat>

#include "task.hpp"

constexpr unsigned block_size = 128;

__global__ void softmax_rows(const float* in, float* out, size_t rows, unsigned columns) {
  const size_t row = size_t{blockIdx.x} * block_size + threadIdx.x;
  if (row >= rows) return;
  in += row * columns;
  out += row * columns;

  float most = -FLT_MAX, sum = 0;
  for (unsigned c = 0; c < columns; ++c) most = fmaxf(most, in[c]);            // <-- here
  for (unsigned c = 0; c < columns; ++c) sum += __expf(in[c] - most);          // <-- here
  for (unsigned c = 0; c < columns; ++c) out[c] = __expf(in[c] - most) / sum;  // <-- here
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) return;
  softmax_rows<<<(rows + block_size - 1) / block_size, block_size>>>(in, out, rows, columns);
}
