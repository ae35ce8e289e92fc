#pragma once

#include <string>

#include "model/cost.hpp"

namespace warplab {

/// A sentence on what a request costs, and why.
std::string example_summary(const Example& example);

/// For a line that has retries: "a compare-and-swap loop, repeated 31 times".
std::string retries_text(const LineCost& line);

/// A table of the lanes of a request, with their words and banks or their bytes and sectors, and
/// a sentence on what that costs.
std::string lane_picture(const Example& example, std::size_t indent);

}  // namespace warplab
