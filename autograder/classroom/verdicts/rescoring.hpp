#pragma once

#include "grading/check.hpp"

namespace warplab {

/// A stored result under today's points, threshold and model of GPU. Its bandwidth becomes
/// `unmeasured` where only a new timing could tell: it is from another model or another size, or it
/// lies too near a threshold that has moved. Its forecast and advice follow that threshold too.
LessonResult rescored(LessonResult result, const CheckOptions& options, const Lesson& lesson);

}  // namespace warplab
