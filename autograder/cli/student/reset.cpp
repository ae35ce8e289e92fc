#include <fmt/core.h>

#include "cli/common/commands.hpp"
#include "cli/student/student.hpp"
#include "course/course.hpp"
#include "course/stub.hpp"
#include "model/file.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {

int run_reset(const OneLessonArguments& arguments) {
  const Course course = open_course();
  const Lesson& lesson = course.lesson(arguments.lesson);
  const std::string stub = pristine_stub(lesson);
  const std::filesystem::path file = lesson.exercise();
  if (std::filesystem::exists(file)) {
    if (read_file(file) == stub) {
      fmt::print("{} is the stub already.\n", short_path(file));
      return exit_success;
    }
    fmt::print("Your work is kept in {}\n", short_path(back_up(course.root, file)));
  }
  std::filesystem::create_directories(file.parent_path());
  write_file(std::filesystem::weakly_canonical(file), stub);  // A link stays a link.
  fmt::print("{} is the stub again.\n", short_path(file));
  return exit_success;
}

}  // namespace warplab::cli
