#include <fmt/core.h>

#include "cli/common/syntax.hpp"
#include "course/installation.hpp"
#include "course/private_lessons.hpp"
#include "model/error.hpp"
#include "packaging/new_lesson.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {
namespace {

struct NewArguments {
  std::string name;
  std::string folder;  // A private one. If empty, the course's own.
};

int run_new(const NewArguments& arguments) {
  if (sources_folder() != own_folder())
    throw Error("a new lesson has to be built, so this needs the sources: run it in a clone");
  const Course course = open_course();
  const std::filesystem::path root =
      arguments.folder.empty()
          ? course.root
          : std::filesystem::weakly_canonical(std::filesystem::absolute(arguments.folder));
  const Lesson lesson = start_lesson(course, arguments.name, root);
  remember_private_folder(course.root, root);
  fmt::print("Wrote a small lesson that works as it is. Make it yours:\n");
  for (const std::filesystem::path& path :
       {lesson.folder(), lesson.exercise(), lesson.solution(),
        root / "solutions/other" / lesson.name, root / "solutions/mistakes" / lesson.name}) {
    fmt::print("  {}\n", short_path(path));
  }
  fmt::print("docs/writing-a-lesson.md explains each file. Then run: ./warplab verify {}\n",
             lesson.number);
  return exit_success;
}

}  // namespace

void add_new(CommandLine& line) {
  auto [command, arguments] = line.add("new", "Start a lesson", run_new);
  command.add_option("name", arguments.name, "Such as 50-row-sums")->required();
  command.add_option("--in", arguments.folder, "A private folder, outside the course");
}

}  // namespace warplab::cli
