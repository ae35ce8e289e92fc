#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace warplab {

/// A logarithmic axis from one whole power of its base to another.
struct LogAxis {
  int first = 0;
  int last = 0;
  double from = 0;  ///< Where the first lies in the picture,
  double to = 0;    ///< and the last.
  double base = 10;

  [[nodiscard]] double power_of(double value) const { return std::log10(value) / std::log10(base); }

  void take_in(double value) {
    first = std::min(first, static_cast<int>(std::floor(power_of(value))));
    last = std::max(last, static_cast<int>(std::ceil(power_of(value))));
  }

  [[nodiscard]] double at(double value) const {
    return from + (to - from) * (power_of(value) - first) / (last - first);
  }

  [[nodiscard]] double value_at(double place) const {
    return std::pow(base, first + (place - from) / (to - from) * (last - first));
  }

  /// The values to mark, evenly spaced and with at most so many steps between them.
  [[nodiscard]] std::vector<double> ticks(int most_steps) const {
    std::vector<double> values;
    for (int power = first; power <= last; power += (last - first - 1) / most_steps + 1)
      values.push_back(std::pow(base, power));
    return values;
  }
};

}  // namespace warplab
