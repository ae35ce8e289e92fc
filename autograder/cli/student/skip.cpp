#include <fmt/core.h>

#include "cli/check/guidance.hpp"
#include "cli/common/syntax.hpp"
#include "model/error.hpp"

namespace warplab::cli {
namespace {

int run_skip(const OneLessonArguments& arguments) {
  const Course course = open_course();
  const Lesson& lesson = named_or_current(course, arguments.lesson);
  if (skip_if_slow(course, lesson)) {
    fmt::print("Lesson {} is skipped, until you change its exercise. Go on with: ./warplab\n",
               lesson.number);
  } else if (read_progress(course.root).finished(lesson)) {
    fmt::print("Lesson {} does not hold you back.\n", lesson.number);
  } else {
    throw Error(
        "lesson {} has yet to pass, and only a slow forecast can be skipped. To work on another "
        "lesson, name it: ./warplab watch LESSON",
        lesson.number);
  }
  return exit_success;
}

}  // namespace

void add_skip(CommandLine& line) {
  auto [command, arguments] =
      line.add("skip", "Go on from an exercise that fails only its forecast", run_skip);
  add_one_lesson(command, arguments);
}

}  // namespace warplab::cli
