#pragma once

#include <string>
#include <vector>

#include "model/result.hpp"
#include "report/terminal.hpp"

namespace warplab {

/// A table of the costliest lines, at most `most` of them.
std::string cost_table(std::vector<LineCost> lines, std::size_t most, Style style);

/// What follows the program's own output: faults, the kernels, and the costliest lines with advice.
std::string explanation_text(const Explanation& explanation, Style style);

}  // namespace warplab
