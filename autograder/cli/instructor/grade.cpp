#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>

#include "classroom/class_files.hpp"
#include "cli/common/slurm_job.hpp"
#include "cli/instructor/grade_parts.hpp"
#include "grading/parallel.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "process/scratch_folder.hpp"

namespace warplab::cli {
namespace {

GradeFolder output_folder(const GradeArguments& arguments) {
  namespace fs = std::filesystem;
  const fs::path out = (fs::weakly_canonical(fs::absolute(arguments.out)) / "").parent_path();
  if ((out / "").string().starts_with((fs::canonical(arguments.submissions) / "").string()))
    throw Error("--out lies inside the submissions. Give it a folder beside them");
  return {out};
}

/// With neither option, a class keeps the assignment that it had.
void name_assignment(ClassState& state, const AssignmentArguments& arguments) {
  if (arguments.lessons.empty() && arguments.assignment.empty()) return;
  state.lesson_list = arguments.lessons;
  state.assignment_file =
      arguments.assignment.empty() ? "" : std::filesystem::canonical(arguments.assignment).string();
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

Reporting reporting_of(const GradeArguments& arguments) {
  static const std::map<std::string, Unmeasured> ways{{"", Unmeasured::withhold},
                                                      {"zero", Unmeasured::zero},
                                                      {"full", Unmeasured::full},
                                                      {"scale", Unmeasured::scale}};
  return {arguments.gradebook, arguments.column, ways.at(arguments.count_unmeasured),
          arguments.device == "gpu"};
}

/// All that could stop the marks from being written is tried now, before any long wait.
Grading open_class(const GradeFolder& folder, const GradeArguments& arguments,
                   const std::filesystem::path& work_folder) {
  Grading grading{folder, read_class_state(folder)};
  name_assignment(grading.state, arguments);
  grading.assignment = assignment_of(grading.state);
  note_lessons(grading);
  warn_of_other_nvcc(grading.assignment);
  clear_slurm_runs(folder);
  ProgressLine progress;
  progress.show("reading " + short_path(arguments.submissions));
  grading.intake = read_submissions(arguments.submissions, grading.assignment.lessons, work_folder);
  try_gradebook(folder, grading.assignment, grading.intake, reporting_of(arguments));
  offer_adjustments(folder.adjustments());
  read_adjustments(folder.adjustments(), grading.assignment, grading.intake);
  return grading;
}

GradingHost this_machine(Grading& grading, Sandbox sandbox, const GradeArguments& arguments) {
  GradingHost host{own_tools(), sandbox, class_gpus(grading, arguments.device)};
  calibrate_for_class(grading, host.gpus);
  return host;
}

std::size_t check_here(Grading& grading, Sandbox sandbox, const GradeArguments& arguments) {
  const GradingHost host = this_machine(grading, sandbox, arguments);
  write_class_state(grading.folder, grading.state);
  const Batch batch = grading.batch();
  const std::vector<Answer> work = batch.work(grading.intake, host.tools, !host.gpus.empty());
  BatchProgress progress(work.size());
  progress.show(0);
  batch.run(work, host, arguments.jobs != 0 ? arguments.jobs : usable_cores(),
            [&](std::size_t done) {
              progress.show(done);
              return true;
            });
  return work.size();
}

/// An appeal leaves a graded class as it is.
int grade_one_student(Grading& grading, Sandbox sandbox, const GradeArguments& arguments) {
  const Submission& student = student_called(grading.intake, arguments.student);
  const GradingHost host = this_machine(grading, sandbox, arguments);
  const bool first_run = !std::filesystem::exists(grading.folder.class_state());
  if (first_run) write_class_state(grading.folder, grading.state);
  const int status = replay_student(grading, student, host, arguments);
  if (first_run) {
    write_class_files(grading.folder, grading.assignment, grading.state, grading.intake,
                      reporting_of(arguments));
  }
  return status;
}

void print_class_summary(const Grading& grading, const ClassSummary& summary, std::size_t checked) {
  const auto say = [](const std::string& text) { fmt::print("{}", wrapped(text, 0)); };
  const auto number = [](std::size_t count, std::string_view noun) {
    return counted(static_cast<double>(count), noun);
  };
  say(fmt::format("{}: {} from {}, {} with a mark. This run checked {}.", grading.assignment.title,
                  number(grading.intake.students.size(), "student"),
                  platform_name(grading.intake.platform), grouped(summary.marked),
                  number(checked, "file")));
  const GradeFolder& folder = grading.folder;
  fmt::print("\nIn {}:\n", short_path(folder.root));
  const auto list = [](const std::filesystem::path& file, std::string_view what) {
    fmt::print("{}", wrapped(what, 24, fmt::format("  {:22}", file.filename().string())));
  };
  list(folder.class_page(), "the class at a glance; start here");
  list(folder.marks(), "the marks, and results.json for scripts");
  if (!summary.gradebook.empty()) list(folder.gradebook(), summary.gradebook);
  list(folder.feedback_zip(), "each student's page, named for upload");
  list(folder.adjustments(), "yours, for extensions and marks changed by hand");

  if (summary.concerns.empty() && summary.attention.empty()) return;
  fmt::print("\n{}\n", Style::of(stdout).paint(Tone::doubtful, "Needs your attention:"));
  constexpr std::size_t most_concerns = 5;
  const std::size_t concerns = std::min(summary.concerns.size(), most_concerns);
  for (std::size_t at = 0; at < concerns; ++at)
    fmt::print("{}", wrapped(summary.concerns[at], 4, "  - "));
  for (const std::string& text : summary.attention) fmt::print("{}", wrapped(text, 4, "  - "));
  const std::size_t more =
      summary.concerns.size() - concerns + summary.attention_count - summary.attention.size();
  if (more != 0) fmt::print("  ... and {} more in class.html\n", grouped(more));
}

}  // namespace

int run_grade(const GradeArguments& arguments) {
  const bool as_array = goes_to_slurm(arguments.slurm);
  if (as_array && !arguments.student.empty())
    return run_as_slurm_job(arguments.slurm, arguments.device);
  // Under Slurm, it is the nodes that need a sandbox.
  const Sandbox sandbox = chosen_sandbox(arguments.no_sandbox || as_array);
  const GradeFolder folder = output_folder(arguments);
  const FolderClaim claim(folder);
  // An appeal must not replace the copies that were graded.
  std::optional<ScratchFolder> appeal;
  if (!arguments.student.empty() && std::filesystem::exists(folder.class_state())) appeal.emplace();
  Grading grading = open_class(folder, arguments, appeal ? appeal->path() : folder.state());
  if (!arguments.student.empty()) return grade_one_student(grading, sandbox, arguments);

  const std::size_t checked =
      as_array ? check_on_slurm(grading, arguments) : check_here(grading, sandbox, arguments);
  ProgressLine progress;
  progress.show("writing the marks and pages");
  const ClassSummary summary = write_class_files(folder, grading.assignment, grading.state,
                                                 grading.intake, reporting_of(arguments));
  progress.clear();
  if (arguments.json) {
    std::cout << std::ifstream(folder.results()).rdbuf() << std::flush;
  } else {
    print_class_summary(grading, summary, checked);
  }
  return summary.unsettled == 0 ? exit_success : exit_unable;
}

}  // namespace warplab::cli
