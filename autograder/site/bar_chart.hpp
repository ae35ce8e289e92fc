#pragma once

#include <optional>
#include <string>
#include <vector>

#include "site/svg.hpp"

namespace warplab {

/// A label, and under it a bar for each series.
struct BarGroup {
  std::string label;
  std::vector<std::optional<double>> shares;  ///< Nothing is shown as "not measured".
  bool hollow = false;                        ///< For a goal, not a measurement.
};

/// Shares, with a line at 1 that is labelled `yardstick`.
svg::Picture bar_chart(const std::vector<BarGroup>& groups, const std::vector<std::string>& series,
                       std::string_view yardstick);

/// "0.97", or "not measured".
std::string share_text(std::optional<double> share);

}  // namespace warplab
