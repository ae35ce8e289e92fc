#pragma once

#include <vector>

#include "classroom/copies/copies.hpp"

namespace warplab {

/// For classroom/copies.html: each pair, with its sources cut into marked and unmarked pieces.
Json side_by_side_values(const std::vector<Copy>& copies);

}  // namespace warplab
