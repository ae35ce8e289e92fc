#include <fmt/core.h>

#include "cli/common/syntax.hpp"
#include "course/course.hpp"
#include "course/stub.hpp"
#include "model/file.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {
namespace {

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

}  // namespace

void add_reset(CommandLine& line) {
  auto [command, arguments] =
      line.add("reset", "Start an exercise again, and keep a backup", run_reset);
  add_one_lesson(command, arguments)->required();
}

}  // namespace warplab::cli
