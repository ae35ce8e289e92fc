#pragma once

#include "forecast/sampling/sample.hpp"

namespace warplab::forecast {

/// Turns the sums over an excerpt's few blocks into those of the whole grid.
///
/// How much the other blocks share cannot be seen. So each wave of blocks is taken to fetch what it
/// needs from device memory once, and that to be at most all the data.
void extend_to_grid(LaunchSample& sample, std::uint64_t bytes_in_use, std::uint64_t l2_bytes);

}  // namespace warplab::forecast
