#include "harness/suite.hpp"

#include "task.hpp"

namespace warplab {
namespace {

Near row_times_column(std::span<const float> a, std::span<const float> b, std::size_t n,
                      std::size_t k, std::size_t index) {
  const std::size_t row = index / n;
  const std::size_t column = index % n;
  FloatSum sum;
  for (std::size_t l = 0; l < k; ++l) sum.add(double{a[row * k + l]} * b[l * n + column]);
  return sum.near();
}

using Matmul = Suite<decltype(matmul), 3>;

TEST_P(Matmul, MultipliesRowsByColumns) {
  const auto [m, n, k] = GetParam();
  const auto a = random_input<float>(m * k, far_from_zero, "a");
  const auto b = random_input<float>(k * n, far_from_zero, "b");
  const auto c = output<float>(m * n, "c").shaped(n, m);
  computes(2 * m * n * k);
  submission.run(a, b, c, m, n, k);
  EXPECT_THAT(c, HoldsEach(row_times_column, a, b, n, k));
}

WARPLAB_CHECKS(Matmul);

}  // namespace
}  // namespace warplab
