#include "harness/suite.hpp"

#include "task.hpp"

namespace warplab {
namespace {

Near filtered(std::span<const float> in, const Filter& filter, std::size_t rows,
              std::size_t columns, std::size_t index) {
  FloatSum sum;
  for (std::size_t i = 0; i < 5; ++i) {
    for (std::size_t j = 0; j < 5; ++j) {
      // Before the first row or column, these wrap round to something huge.
      const std::size_t row = index / columns + i - 2;
      const std::size_t column = index % columns + j - 2;
      if (row < rows && column < columns)
        sum.add(double{filter.weights[i][j]} * in[row * columns + column]);
    }
  }
  return sum.near();
}

using Convolve = Suite<decltype(convolve), 2>;

TEST_P(Convolve, WeighsEachPixelsNeighbours) {
  const auto [rows, columns] = GetParam();
  Filter filter{};
  for (auto& row : filter.weights) {
    for (float& weight : row) weight = far_from_zero(random_bits());
  }
  const auto in = random_input<float>(rows * columns, far_from_zero);
  const auto out = output<float>(rows * columns).shaped(columns, rows);
  computes(rows * columns * 2 * 25);
  submission.run(in, out, filter, rows, columns);
  EXPECT_THAT(out, HoldsEach(filtered, in, filter, rows, columns));
}

WARPLAB_CHECKS(Convolve);

}  // namespace
}  // namespace warplab
