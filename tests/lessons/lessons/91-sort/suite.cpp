#include "harness/suite.hpp"

#include <algorithm>

#include "task.hpp"

namespace warplab {
namespace {

// Half of the values are among eight small whole numbers, so that even a short input has ties.
double often_tied(std::uint64_t bits) {
  if (bits % 2 == 0) return static_cast<double>(bits / 2 % 8);
  return real_from(noise(bits, 1), -100.0, 100.0);
}

std::vector<double> sorted(std::span<const double> values) {
  std::vector<double> result(values.begin(), values.end());
  std::ranges::sort(result);
  return result;
}

using Sort = Suite<decltype(sort), 1>;

TEST_P(Sort, PutsTheSameValuesInOrder) {
  const auto [n] = GetParam();
  const auto values = in_place(random_input<double>(n, often_tied, "values"));
  submission.run(values, n);
  EXPECT_THAT(values, Holds(sorted, values));
}

WARPLAB_CHECKS(Sort);

}  // namespace
}  // namespace warplab
