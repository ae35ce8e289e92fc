#include <fmt/ranges.h>

#include "cli/common/syntax.hpp"
#include "cli/setup/placing.hpp"
#include "course/profile.hpp"
#include "model/text.hpp"
#include "packaging/course_files.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {
namespace {

struct HandoutArguments : AssignmentChoice {
  std::string folder;
  bool ci = false;
};

/// With no solutions to time, a handout falls back on a threshold that is lower than `grade`'s,
/// or has none if it is a multiple of the reference's share.
void warn_of_default_thresholds(const Assignment& assignment) {
  std::vector<int> numbers;
  for (const Lesson& lesson : assignment.lessons) {
    // A student who updates their copy has no solutions, and can do nothing about it.
    if (exists(lesson.solution()) && !assignment.terms.at(lesson.name).threshold &&
        shipped_thresholds(lesson).empty())
      numbers.push_back(lesson.number);
  }
  if (numbers.empty()) return;
  fmt::print(stderr, "{}",
             wrapped(fmt::format("warplab: no profile has lesson{0} {1}, so an answer may pass "
                                 "bandwidth in the handout, or get no verdict on it, and fail it "
                                 "in `grade`. Run `./warplab "
                                 "calibrate {2}` on the class's GPU, and then this again.",
                                 numbers.size() == 1 ? "" : "s", fmt::join(numbers, ", "),
                                 fmt::join(numbers, " ")),
                     0));
}

int run_handout(const HandoutArguments& arguments) {
  const auto [course, assignment] = chosen_coursework(arguments);
  refuse_own_folder(course, arguments.folder);
  const std::vector<Lesson> lessons = handout_lessons(course, assignment, arguments.folder);
  FileSet files = handout_files(course, assignment, lessons);
  // An update keeps the workflow, and a student's update brings it.
  if (arguments.ci || exists(std::filesystem::path(arguments.folder) / ci_workflow_name) ||
      exists(course.root / ci_workflow_name))
    files[ci_workflow_name] = ci_workflow(assignment);
  const Placement placement = place(files, arguments.folder, "handout");
  print_placement(placement,
                  fmt::format("the handout \"{}\" ({}, {})", assignment.title,
                              counted(static_cast<double>(assignment.lessons.size()), "lesson"),
                              counted(assignment.max_points(), "point")),
                  arguments.folder);
  if (!placement.updated) fmt::print("Give students that folder. They start with ./warplab\n");
  warn_of_default_thresholds(assignment);
  return exit_success;
}

}  // namespace

void add_handout(CommandLine& line) {
  auto [command, arguments] =
      line.add("handout", "Make or update a student's copy, with no solutions", run_handout);
  command.add_option("folder", arguments.folder, "A new folder, or a handout")->required();
  add_assignment_options(command, arguments);
  command.add_flag("--ci", arguments.ci, "Add a GitHub workflow that checks each push");
}

}  // namespace warplab::cli
