#pragma once

namespace warplab {

/// Samples are steady if their interquartile range is at most this part of the mean within it.
inline constexpr double steady_spread = 0.05;

/// A share this near the threshold, as a part of it, is sampled for longer.
inline constexpr double close_margin = 0.05;

}  // namespace warplab
