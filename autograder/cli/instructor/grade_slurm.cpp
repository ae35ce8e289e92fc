// grade --slurm: the submitter, and the tasks that it starts.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "cli/common/slurm_job.hpp"
#include "cli/instructor/grade_parts.hpp"
#include "course/stored.hpp"
#include "grading/parallel.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab::cli {
namespace {

constexpr int slice_format = 1;
constexpr std::size_t usual_files_of_a_task = 20;
constexpr std::size_t usual_most_tasks = 100;  // Sites often cap the jobs that a user may queue.

/// The files of one task.
struct Slice {
  std::vector<Answer> answers;
};
WARPLAB_DEFINE_JSON(Slice, answers)

std::filesystem::path slice_file(const std::filesystem::path& plan, std::size_t task) {
  return plan / "slices" / fmt::format("{}.json", task);
}

/// It holds the number of files that a task has finished.
std::filesystem::path count_file(const std::filesystem::path& plan, std::size_t task) {
  return plan / "slices" / fmt::format("{}.done", task);
}

std::size_t files_done(const std::filesystem::path& plan) {
  std::size_t done = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(plan / "slices")) {
    if (file.extension() == ".done") done += std::stoul(read_file(file));
  }
  return done;
}

int slurm_number(const char* variable, int otherwise) {
  const char* value = std::getenv(variable);
  return value != nullptr ? std::stoi(value) : otherwise;
}

SlurmJob task_job(const Grading& grading, const GradeArguments& arguments, bool with_gpu) {
  std::vector<std::string> words{"grade-task", grading.folder.root};
  if (with_gpu) words.emplace_back("--use-gpu");
  if (arguments.no_sandbox) words.emplace_back("--no-sandbox");
  SlurmJob job = warplab_job(grading.folder.slurm(), words, arguments.slurm, with_gpu);
  if (arguments.jobs != 0)
    job.options.insert(job.options.begin(), fmt::format("--cpus-per-task={}", arguments.jobs));
  return job;
}

/// Dealt out in turn, so that every task gets its part of each lesson.
void write_slices(const std::filesystem::path& plan, const std::vector<Answer>& work,
                  std::size_t tasks) {
  std::filesystem::create_directories(plan / "slices");
  for (std::size_t task = 0; task < tasks; ++task) {
    Slice slice;
    for (std::size_t at = task; at < work.size(); at += tasks) slice.answers.push_back(work[at]);
    write_stored(slice_file(plan, task), slice_format, slice);
  }
}

void report_slurm_logs(const std::filesystem::path& plan, std::size_t left) {
  constexpr std::size_t most_lines = 3;
  std::vector<std::string> complaints = slurm_complaints(plan);
  complaints.resize(std::min(complaints.size(), most_lines));
  if (left != 0) {
    fmt::print(stderr, "{}",
               wrapped(fmt::format("The Slurm job has ended with {} left, which the same command "
                                   "will take up. The logs are in {}",
                                   counted(static_cast<double>(left), "file"), short_path(plan)),
                       0));
  }
  for (const std::string& line : complaints) fmt::print(stderr, "{}", wrapped(line, 4));
}

}  // namespace

std::size_t check_on_slurm(Grading& grading, const GradeArguments& arguments) {
  const bool with_gpu = job_has_gpu(arguments.slurm, arguments.device);
  settle_gpu(grading.state, grading.assignment);
  write_class_state(grading.folder, grading.state);
  // Only a node can tell which GPU the tasks will get, and calibrate it before they all would.
  if (with_gpu && (grading.state.gpu.empty() || lacks_thresholds(grading))) {
    if (relay_job(task_job(grading, arguments, true)) != exit_success)
      throw Error("the Slurm job that looks at the GPU has failed");
    grading.state = read_class_state(grading.folder);
  }
  const Batch batch = grading.batch();
  const std::vector<Answer> work = batch.work(grading.intake, own_tools(), with_gpu);
  if (work.empty()) return 0;

  const std::size_t usual =
      std::min((work.size() - 1) / usual_files_of_a_task + 1, usual_most_tasks);
  const std::size_t tasks =
      std::min({arguments.tasks != 0 ? arguments.tasks : usual, work.size(), most_array_tasks()});
  SlurmJob job = task_job(grading, arguments, with_gpu);
  job.command.insert(job.command.end(), {"--plan", job.folder});
  write_slices(job.folder, work, tasks);
  {
    BatchProgress progress(work.size());
    run_slurm_array(job, tasks, [&](const std::string& standing) {
      progress.show(files_done(job.folder), "Slurm " + standing);
    });
  }
  // Slurm may stop a task's check a moment before the task, which then counts that file as done.
  const auto verdicts = std::ranges::count_if(work, [&](const Answer& answer) {
    const std::optional<Record> record = batch.record(answer);
    return record && record->result;
  });
  const std::size_t done = std::min(files_done(job.folder), static_cast<std::size_t>(verdicts));
  report_slurm_logs(job.folder, work.size() - done);
  return done;
}

void clear_slurm_runs(const GradeFolder& folder) {
  std::error_code none;
  const std::vector<std::filesystem::path> plans(
      std::filesystem::directory_iterator(folder.slurm(), none), {});
  for (const std::filesystem::path& plan : plans) {
    if (cancel_abandoned_job(plan))
      fmt::print(stderr, "Cancelled the Slurm job that an earlier run left behind.\n");
    std::filesystem::remove_all(plan);
  }
}

int run_grade_task(const GradeTaskArguments& arguments) {
  Grading grading{{arguments.folder}};
  grading.state = read_class_state(grading.folder);
  grading.assignment = assignment_of(grading.state);
  const Sandbox sandbox = chosen_sandbox(arguments.no_sandbox);
  if (arguments.plan.empty()) {
    calibrate_for_class(grading, class_gpus(grading, "gpu"));
    write_class_state(grading.folder, grading.state);
    return exit_success;
  }
  const GradingHost host{own_tools(), sandbox,
                         class_gpus(grading, arguments.use_gpu ? "auto" : "sim")};
  const std::size_t task = slurm_number("SLURM_ARRAY_TASK_ID", 0);
  const std::filesystem::path own_slice = slice_file(arguments.plan, task);
  const int workers = std::min(slurm_number("SLURM_CPUS_ON_NODE", 1), usable_cores());
  grading.batch().run(read_stored<Slice>(own_slice, slice_format).answers, host, workers,
                      [&](std::size_t done) {
                        // A later run that could not cancel this job has taken its slices away.
                        if (!std::filesystem::exists(own_slice)) return false;
                        write_file(count_file(arguments.plan, task), std::to_string(done));
                        return true;
                      });
  return exit_success;
}

}  // namespace warplab::cli
