#include "classroom/verdicts/job_array.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "course/stored.hpp"
#include "model/allowance.hpp"
#include "model/file.hpp"

namespace warplab {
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

/// Not every cluster holds a job to the memory that it was given, but others count on the rest.
std::uint64_t memory_of_task(int cores) {
  const std::uint64_t given_mib =
      slurm_number("SLURM_MEM_PER_NODE", cores * slurm_number("SLURM_MEM_PER_CPU", 0));
  return given_mib != 0 ? std::min(given_mib << 20, free_memory()) : free_memory();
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

}  // namespace

SlurmJob task_job(const GradeFolder& folder, const ArrayOptions& options) {
  std::vector<std::string> words{"grade-task", folder.root};
  if (options.with_gpu) words.emplace_back("--use-gpu");
  if (options.no_sandbox) words.emplace_back("--no-sandbox");
  SlurmRequest slurm = options.slurm;
  if (options.cores != 0)
    slurm.options.insert(slurm.options.begin(), fmt::format("--cpus-per-task={}", options.cores));
  return warplab_job(folder.slurm(), words, slurm, options.with_gpu, {options.bytes_each, true});
}

ArrayOutcome check_as_array(const Batch& batch, const std::vector<Answer>& work,
                            const GradeFolder& folder, const ArrayOptions& options,
                            const std::function<void(std::size_t, const std::string&)>& listener) {
  if (work.empty()) return {};
  const std::size_t usual =
      std::min((work.size() - 1) / usual_files_of_a_task + 1, usual_most_tasks);
  const std::size_t tasks =
      std::min({options.tasks != 0 ? options.tasks : usual, work.size(), most_array_tasks()});
  SlurmJob job = task_job(folder, options);
  job.command.insert(job.command.end(), {"--plan", job.folder});
  write_slices(job.folder, work, tasks);
  run_slurm_array(job, tasks,
                  [&](const std::string& standing) { listener(files_done(job.folder), standing); });
  // Slurm may stop a task's check a moment before the task, which then counts that file as done.
  const auto verdicts = std::ranges::count_if(work, [&](const Answer& answer) {
    const std::optional<Record> record = batch.record(answer);
    return record && record->result;
  });
  return {std::min(files_done(job.folder), static_cast<std::size_t>(verdicts)), job.folder,
          slurm_complaints(job.folder)};
}

void check_own_slice(const Batch& batch, const std::filesystem::path& plan,
                     const GradingHost& host) {
  const std::size_t task = slurm_number("SLURM_ARRAY_TASK_ID", 0);
  const std::filesystem::path own_slice = slice_file(plan, task);
  const std::vector<Answer> answers = read_stored<Slice>(own_slice, slice_format).answers;
  const int cores = std::min(slurm_number("SLURM_CPUS_ON_NODE", 1), granted_cores());
  const int wanted = std::min(cores, static_cast<int>(answers.size()));
  const Workers workers =
      workers_that_fit(wanted, cores, memory_of_task(cores), batch.memory_for(answers));
  // The login node shows a log's last line.
  if (const auto cut = cut_text(wanted, workers); !cut.empty()) fmt::print(stderr, "{}\n", cut);
  batch.run(answers, host, workers, [&](std::size_t done) {
    // A later run that could not cancel this job has taken its slices away.
    if (!std::filesystem::exists(own_slice)) return false;
    write_file(count_file(plan, task), std::to_string(done));
    return true;
  });
}

int clear_slurm_runs(const GradeFolder& folder) {
  std::error_code none;
  const std::vector<std::filesystem::path> plans(
      std::filesystem::directory_iterator(folder.slurm(), none), {});
  int cancelled = 0;
  for (const std::filesystem::path& plan : plans) {
    if (cancel_abandoned_job(plan)) ++cancelled;
    std::filesystem::remove_all(plan);
  }
  return cancelled;
}

}  // namespace warplab
