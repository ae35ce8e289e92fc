#pragma once

#include <vector>

#include "authoring/example_figures.hpp"
#include "course/lesson.hpp"
#include "reading/lesson_text.hpp"

namespace warplab {

/// Where a lesson's text breaks the format's rules or disagrees with the simulator, in the order of
/// its lines. A fault of the whole text has line 0.
std::vector<TextFault> text_faults(const Lesson& lesson, const LessonText& text,
                                   ExampleFigures& figures);

}  // namespace warplab
