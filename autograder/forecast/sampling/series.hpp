#pragma once

#include "forecast/sampling/sample.hpp"

namespace warplab::forecast {

/// Keeps a few samples for each kernel, however often it is launched. Two that have much the same
/// shape and length become one, and so do the two that are most alike when there are too many.
void add_to_series(std::vector<LaunchSample>& samples, LaunchSample sample);

}  // namespace warplab::forecast
