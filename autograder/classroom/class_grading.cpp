#include "classroom/class_grading.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "model/error.hpp"

namespace warplab {
namespace {

void name_assignment(ClassState& state, const AssignmentChoice& choice) {
  if (choice.lessons.empty() && choice.assignment.empty()) return;
  state.lesson_list = choice.lessons;
  state.assignment_file =
      choice.assignment.empty() ? "" : std::filesystem::canonical(choice.assignment).string();
}

Assignment assignment_of(const ClassState& state) {
  if (!state.assignment_file.empty() && !std::filesystem::exists(state.assignment_file)) {
    throw Error("this class was graded by {}, which is gone. Give --assignment or --lessons",
                state.assignment_file);
  }
  Assignment assignment = chosen_coursework({state.lesson_list, state.assignment_file}).assignment;
  require_suites(assignment.lessons);
  return assignment;
}

void note_lessons(Grading& grading) {
  std::vector<std::string> names;
  names.reserve(grading.assignment.lessons.size());
  for (const Lesson& lesson : grading.assignment.lessons) names.push_back(lesson.name);
  const std::vector<std::string>& before = grading.state.lessons;
  if (!before.empty() && std::ranges::find_first_of(names, before) == names.end()) {
    throw Error("{} holds the marks for other lessons ({}). Give --out a new folder",
                grading.folder.root.string(), fmt::join(before, ", "));
  }
  grading.state.lessons = names;
}

}  // namespace

GradeFolder output_folder(const std::filesystem::path& out,
                          const std::filesystem::path& submissions) {
  namespace fs = std::filesystem;
  const fs::path root = (fs::weakly_canonical(fs::absolute(out)) / "").parent_path();
  if ((root / "").string().starts_with((fs::canonical(submissions) / "").string()))
    throw Error("--out lies inside the submissions. Give it a folder beside them");
  return {root};
}

Grading open_class(const GradeFolder& folder, const AssignmentChoice& choice) {
  Grading grading{folder, read_class_state(folder)};
  name_assignment(grading.state, choice);
  grading.assignment = assignment_of(grading.state);
  note_lessons(grading);
  return grading;
}

Intake take_in(const Grading& grading, const std::filesystem::path& submissions,
               const std::filesystem::path& work_folder, const Reporting& reporting) {
  Intake intake = read_submissions(submissions, grading.assignment.lessons, work_folder,
                                   grading.assignment.zone);
  try_gradebook(grading.folder, grading.assignment, intake, reporting);
  offer_adjustments(grading.folder.adjustments());
  read_adjustments(grading.folder.adjustments(), grading.assignment, intake);
  return intake;
}

Sandbox chosen_sandbox(bool no_sandbox) {
  if (no_sandbox) return Sandbox::none;
  const Sandbox sandbox = best_sandbox();
  if (sandbox != Sandbox::none) return sandbox;
  throw Error(
      "this machine has no sandbox for the students' code: neither bubblewrap nor Landlock works. "
      "See docs/sandbox.md, or give --no-sandbox to let their code do all that you can");
}

}  // namespace warplab
