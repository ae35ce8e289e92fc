#include "harness/suite.hpp"

#include <algorithm>
#include <limits>

#include "task.hpp"

namespace warplab {
namespace {

/// Rows take turns: plain, too large for `expf`, too small for it, and with one value that stands
/// out, first or last or anywhere. A maximum or a sum that misses that one is far off.
float score(std::uint64_t bits, std::size_t row, std::size_t column, std::size_t columns) {
  const double value = real_from(bits, -4, 4);
  switch ((row + columns) % 7) {
    case 1: return static_cast<float>(value + 395);
    case 2: return static_cast<float>(value - 395);
    case 3: return static_cast<float>(column + 1 == columns ? value + 120 : value);
    case 4: return static_cast<float>(column + 1 == columns ? 16 : value);
    case 5:
      return static_cast<float>(column == (noise(1, row) >> 32) * columns >> 32 ? value + 120
                                                                                : value);
    case 6: return static_cast<float>(column == 0 ? 16 : value);
    default: return static_cast<float>(value);
  }
}

/// The tolerance allows a rounding error for each term of the sum, and one in each exponent, as
/// where it is first multiplied by log2(e).
std::vector<Near> normalised(std::span<const float> in, std::size_t columns, std::size_t row) {
  const std::span<const float> scores = in.subspan(row * columns, columns);
  if (scores.empty()) return {};
  const auto [least, most] = std::ranges::minmax(scores);
  std::vector<double> terms;
  terms.reserve(columns);
  double sum = 0;
  for (const double value : scores) sum += terms.emplace_back(std::exp(value - most));
  const double errors = static_cast<double>(columns) + 8 * std::max(most, -least) + 64;
  std::vector<Near> out;
  out.reserve(columns);
  for (const double term : terms) {
    out.push_back(
        {static_cast<float>(term / sum),
         static_cast<float>(term / sum * errors * 0x1p-24) + std::numeric_limits<float>::min()});
  }
  return out;
}

using Softmax = Suite<decltype(softmax), 2>;

TEST_P(Softmax, NormalisesEachRow) {
  const auto [rows, columns] = GetParam();
  const auto in = random_input<float>(rows * columns, [length = columns](auto bits, auto at) {
    return score(bits, at / length, at % length, length);
  });
  const auto out = output<float>(rows * columns).shaped(columns, rows);
  submission.run(in, out, rows, columns);
  EXPECT_THAT(out, HoldsEachRow(normalised, in, columns));
}

WARPLAB_CHECKS(Softmax);

}  // namespace
}  // namespace warplab
