#include <fmt/core.h>

#include "cli/common/syntax.hpp"
#include "cli/setup/placing.hpp"
#include "course/installation.hpp"
#include "packaging/course_files.hpp"

namespace warplab::cli {
namespace {

struct InitArguments {
  std::string folder;
};

int run_init(const InitArguments& arguments) {
  const Course course = open_course(home_course());
  refuse_own_folder(course, arguments.folder);
  const Placement placement = place(started_course(course), arguments.folder, "course");
  print_placement(placement, "the course", arguments.folder);
  if (!placement.updated) fmt::print("Go to that folder, and run ./warplab\n");
  return exit_success;
}

}  // namespace

void add_init(CommandLine& line) {
  auto [command, arguments] =
      line.add("init", "Start the course in a folder of your own", run_init);
  command.add_option("folder", arguments.folder, "A new folder")->required();
}

}  // namespace warplab::cli
