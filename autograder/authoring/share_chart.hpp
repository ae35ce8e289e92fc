#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "model/yardstick.hpp"
#include "reading/lesson_text.hpp"

namespace warplab {

struct ShareBar {
  enum class Role : std::uint8_t { kernel, tuned, without, reference, other, threshold, slow };

  Role role = Role::kernel;
  std::string label;  ///< The kernel's name, or one such as "reference" or "slow: one-byte".
  double share = 0;
};

/// What one GPU measured.
struct ShareChart {
  std::string gpu;
  std::vector<ShareBar> bars;
};

/// What the shares of a directive's lesson are of.
Yardstick yardstick_of(const std::filesystem::path& root, const SharesDirective& directive);

/// A chart for each of the course's profiles that has any figure that a directive names. So
/// there is none for a lesson that has not been measured.
std::vector<ShareChart> share_charts(const std::filesystem::path& root,
                                     const SharesDirective& directive);

}  // namespace warplab
