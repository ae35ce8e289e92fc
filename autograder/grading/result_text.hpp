#pragma once

#include <string>

#include "course/lesson.hpp"
#include "model/result.hpp"
#include "report/terminal.hpp"

namespace warplab {

/// The five checks, with each finding's place in the lesson.
std::string result_text(const Lesson& lesson, const LessonResult& result, Style style);

}  // namespace warplab
