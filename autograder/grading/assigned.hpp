#pragma once

#include "course/assignment.hpp"
#include "grading/check.hpp"

namespace warplab {

/// `base` with the assignment's points, techniques, hints, threshold, GPU and architecture, but
/// not its hidden sizes. A lesson that the assignment lacks keeps `base` as it is.
CheckOptions options_for(const Assignment& assignment, const Lesson& lesson, CheckOptions base);

/// Checks a file on a GPU that is not `options.gpu_model`. The figure is given in words, and the
/// bandwidth stays unmeasured, since the threshold belongs to another card.
LessonResult check_on_other_gpu(const Lesson& lesson, const std::filesystem::path& file,
                                const CheckOptions& options, const CheckListener& listener);

/// The part of that which needs no GPU: `result` was timed with a threshold of 0.
LessonResult as_timed_elsewhere(LessonResult result, const CheckOptions& options);

}  // namespace warplab
