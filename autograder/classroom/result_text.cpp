#include "classroom/result_text.hpp"

#include <fmt/core.h>

#include "report/check_text.hpp"

namespace warplab {

std::string result_text(const Lesson& lesson, const LessonResult& result, Style style) {
  const auto reading_for = [&](const Finding& finding) {
    const auto heading = lesson.reading.find(finding.kind);
    if (heading == lesson.reading.end()) return std::string();
    if (lesson.hints.empty())
      return fmt::format("Read \"{}\" in lesson {}.", heading->second, lesson.number);
    return fmt::format("Read \"{}\" in lesson {}, or run: ./warplab hint {}", heading->second,
                       lesson.number, lesson.number);
  };
  return check_text(result, style, reading_for);
}

}  // namespace warplab
