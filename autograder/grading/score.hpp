#pragma once

#include "model/result.hpp"

namespace warplab {

/// 3 points for `correct`, 2 for `safe` if correct, 2 for `efficient`, and 3 for `bandwidth`, in
/// proportion below the threshold. What could not be measured is neither given nor taken.
Score score(const LessonResult& result, const Points& worth = default_points);

/// What a scored result's forecast gives for its unmeasured `bandwidth`: all the points for `pass`
/// and `close`, and otherwise in proportion. Nothing if it has none, or if more is unmeasured.
std::optional<double> forecast_points(const LessonResult& result);

}  // namespace warplab
