#include "grading/result_text.hpp"

#include <fmt/ranges.h>

#include <set>

#include "process/shell_word.hpp"
#include "report/check_text.hpp"

namespace warplab {

namespace {

std::string reading_text(const Lesson& lesson, Kind kind) {
  const auto heading = lesson.reading.find(kind);
  if (heading == lesson.reading.end()) return {};
  const std::string hint =
      lesson.hints.empty() ? "." : fmt::format(", or run: ./warplab hint {}", lesson.number);
  return wrapped(fmt::format("Read \"{}\" in lesson {}{}", heading->second, lesson.number, hint),
                 4);
}

/// The command is on one line whatever its length, so that it can be copied.
std::string rerun_text(const Lesson& lesson, const LessonResult& result, const Size& size) {
  // An upload's file has no path, and at home it is the exercise.
  const bool is_exercise = result.file == lesson.exercise() || !result.file.starts_with('/');
  return fmt::format("    To run only this size:\n      ./warplab check {}{} --size {} --seed {}\n",
                     lesson.number,
                     is_exercise ? "" : " --file " + printable(shell_word(short_path(result.file))),
                     fmt::join(size, "x"), result.seed);
}

}  // namespace

std::string result_text(const Lesson& lesson, const LessonResult& result, Style style) {
  std::set<Size> offered{{}, result.only_size};
  return check_text(result, style, [&](const Finding& finding) {
    const bool is_new = !finding.advice && offered.insert(finding.size).second;
    return reading_text(lesson, finding.kind) +
           (is_new ? rerun_text(lesson, result, finding.size) : "");
  });
}

}  // namespace warplab
