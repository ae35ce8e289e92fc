#include <fmt/core.h>

#include "cli/author/authoring.hpp"
#include "cli/common/commands.hpp"
#include "cli/common/placing.hpp"
#include "course/installation.hpp"
#include "packaging/course_files.hpp"

namespace warplab::cli {

int run_init(const InitArguments& arguments) {
  const Course course = open_course(home_course());
  refuse_own_folder(course, arguments.folder);
  const Placement placement = place(started_course(course), arguments.folder, "course");
  print_placement(placement, "the course", arguments.folder);
  if (!placement.updated) fmt::print("Go to that folder, and run ./warplab\n");
  return exit_success;
}

}  // namespace warplab::cli
