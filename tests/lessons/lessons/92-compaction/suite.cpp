#include "harness/suite.hpp"

#include <algorithm>
#include <iterator>

#include "task.hpp"

namespace warplab {
namespace {

// Random bits alone would hardly ever be zero, or repeat.
std::int32_t often_zero(std::uint64_t bits) {
  if (bits % 4 == 0) return 0;
  return static_cast<std::int32_t>(bits / 4 % 300) - 100;
}

std::vector<std::int32_t> positives(std::span<const std::int32_t> in) {
  std::vector<std::int32_t> kept;
  std::ranges::copy_if(in, std::back_inserter(kept), [](std::int32_t value) { return value > 0; });
  return kept;
}

std::vector<std::uint32_t> how_many_positive(std::span<const std::int32_t> in) {
  return {static_cast<std::uint32_t>(positives(in).size())};
}

using Compact = Suite<decltype(compact), 1>;

TEST_P(Compact, KeepsEachPositiveElementOnce) {
  const auto [n] = GetParam();
  const auto in = random_input<std::int32_t>(n, often_zero);
  const auto out = output<std::int32_t>(n);
  const auto count = output<std::uint32_t>(1, "count");
  submission.run(in, out, count, n);
  EXPECT_THAT(out, Holds(positives, in).in_any_order().then_anything());
  EXPECT_THAT(count, Holds(how_many_positive, in));
  moves(6 * n);  // About half of the elements are written.
}

WARPLAB_CHECKS(Compact);

}  // namespace
}  // namespace warplab
