#pragma once

#include <string>

#include "course/lesson.hpp"

namespace warplab::cli {

/// Times the solutions, if the GPU has no profile of the lesson, or an outdated one that was made
/// here. A failure is only a warning.
void calibrate_if_needed(const Lesson& lesson, const std::string& gpu);

}  // namespace warplab::cli
