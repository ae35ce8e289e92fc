#include "classroom/class_grading.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "classroom/downloads/stored_class.hpp"
#include "course/building.hpp"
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

/// A repository is marked as it was when the student's own time ran out.
Timing timing_of(const Assignment& assignment, const Intake& intake, const Enrolment& enrolment) {
  Timing timing{assignment.zone};
  if (!assignment.due) return timing;
  const Cut usual{*assignment.due + assignment.late.grace, share_kept(assignment.late, 1) > 0};
  timing.cut = usual;
  for (std::size_t at = 0; at < intake.students.size(); ++at) {
    const Adjustment& adjustment = enrolment.members[at].adjustment;
    timing.own_cuts[intake.students[at].id] = {
        usual.time + adjustment.extension.value_or(std::chrono::seconds(0)) +
            std::chrono::days(adjustment.days_late.value_or(0)),
        usual.takes_late_work, adjustment.days_late.has_value()};
  }
  return timing;
}

/// The stored class with the download added, whose copies are then in `incoming`.
StoredClass class_with(const Grading& grading, const std::filesystem::path& submissions,
                       const std::filesystem::path& incoming, const Timing& timing,
                       const ClassLists& lists) {
  StoredClass stored(grading.folder);
  const KnownPeople known = known_people(stored.intake({}, timing), grading.assignment, lists);
  stored.add(read_submissions(submissions, grading.assignment.lessons, incoming, timing, known),
             submissions, incoming);
  return stored;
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
  const Assignment& assignment = grading.assignment;
  const std::filesystem::path incoming = work_folder / "incoming";
  std::filesystem::remove_all(incoming);
  Timing timing = timing_of(assignment, {}, {});
  StoredClass stored = class_with(grading, submissions, incoming, timing, reporting.lists);
  Intake intake = stored.intake(assignment.lessons, timing);
  offer_adjustments(grading.folder.adjustments());
  timing = timing_of(assignment, intake,
                     enrol(intake, assignment, reporting.lists, grading.folder.adjustments()));
  // Adjustments can be read only once the students are known, and may call for other commits.
  if (std::ranges::any_of(intake.students, [&](const Submission& student) {
        return student.cut && student.cut != timing.cut_for(student.id);
      }))
    stored = class_with(grading, submissions, incoming, timing, reporting.lists);
  if (work_folder == grading.folder.state()) {
    stored.store();
    std::filesystem::remove_all(incoming);
  }
  return stored.intake(assignment.lessons, timing);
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
