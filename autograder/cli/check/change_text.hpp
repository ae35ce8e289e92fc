#pragma once

#include <string>

#include "course/speed_history.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {

/// The latest share beside the last and the best, with the counts that moved. Empty for a first
/// one.
std::string change_text(const SpeedSeries& series, Style style);

}  // namespace warplab::cli
