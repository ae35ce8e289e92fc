#include "cli/common/commands.hpp"
#include "cli/student/guidance.hpp"
#include "cli/student/student.hpp"

namespace warplab::cli {

int run_hint(const OneLessonArguments& arguments) {
  const Course course = open_course();
  print_next_hint(course, named_or_current(course, arguments.lesson),
                  "Run this again for a hint that gives away more.");
  return exit_success;
}

}  // namespace warplab::cli
