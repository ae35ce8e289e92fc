// The swap has no temporary, so the smaller value is written twice and the larger is lost.
// expect: correct wrong-output

#include "task.hpp"

constexpr unsigned block_size = 256;

// One step of a bitonic network. The smaller value always goes first, so a partner past the end
// acts as an infinity that stays where it is.
__global__ void order_pairs(double* values, size_t n, size_t partner_mask) {
  const size_t i = size_t{blockIdx.x} * block_size + threadIdx.x;
  const size_t partner = i ^ partner_mask;
  if (partner < i || partner >= n) return;
  if (values[i] > values[partner]) {
    values[i] = values[partner];  // <-- here
    values[partner] = values[i];  // <-- here
  }
}

void sort(double* values, size_t n) {
  const unsigned blocks = (n + block_size - 1) / block_size;
  for (size_t run = 1; run < n; run *= 2) {
    order_pairs<<<blocks, block_size>>>(values, n, 2 * run - 1);
    for (size_t distance = run / 2; distance > 0; distance /= 2) {
      order_pairs<<<blocks, block_size>>>(values, n, distance);
    }
  }
}
