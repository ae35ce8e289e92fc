#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace warplab {

/// One self-contained page: the program's output, its faults and kernels, and its source shaded by
/// cost. `sources` are shown in full, and other files around the lines that matter.
std::string explanation_page(const Explanation& explanation,
                             const std::vector<std::filesystem::path>& sources);

}  // namespace warplab
