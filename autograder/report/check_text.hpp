#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/result.hpp"
#include "report/terminal.hpp"

namespace warplab {

/// Lines that follow a finding, on where to read about it, say. They are indented by 4.
using ReadingFor = std::function<std::string(const Finding&)>;

/// The five checks with their findings, the forecast, the kernels, what the code printed, the notes
/// and the points.
std::string check_text(const LessonResult& result, Style style, const ReadingFor& reading_for);

/// Its own, and those on sizes that were left out.
std::vector<std::string> notes_of(const LessonResult& result);

/// "7 of 10 points, and 3 not measured (--seed 5)", with a line break.
std::string points_line(const LessonResult& result);

/// The verdict of the small stage, in words that cannot be taken for a final one.
std::string small_stage_text(const LessonResult& result, Style style);

}  // namespace warplab
