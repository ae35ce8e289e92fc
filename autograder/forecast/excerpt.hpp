#pragma once

#include "forecast/sample.hpp"

namespace warplab::forecast {

/// Turns the sums over an excerpt's few blocks into those of the whole grid.
///
/// How much the other blocks share cannot be seen. So device memory gets the most that it could
/// have to do: each wave of blocks fetches what it needs once, and that is at most all the data.
void extend_to_grid(LaunchSample& sample, std::uint64_t bytes_in_use, std::uint64_t l2_bytes);

}  // namespace warplab::forecast
