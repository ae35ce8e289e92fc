#include "cli/check/guidance.hpp"
#include "cli/common/syntax.hpp"

namespace warplab::cli {
namespace {

int run_hint(const OneLessonArguments& arguments) {
  const Course course = open_course();
  print_next_hint(course, named_or_current(course, arguments.lesson),
                  "Run this again for a hint that gives away more.");
  return exit_success;
}

}  // namespace

void add_hint(CommandLine& line) {
  auto [command, arguments] = line.add("hint", "Show one more hint for an exercise", run_hint);
  add_one_lesson(command, arguments);
}

}  // namespace warplab::cli
