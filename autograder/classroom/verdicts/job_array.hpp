#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "classroom/verdicts/batch.hpp"
#include "slurm/warplab_job.hpp"

/// A class's files, checked by the tasks of a job array.
namespace warplab {

struct ArrayOptions {
  SlurmRequest slurm;
  bool with_gpu = false;
  bool no_sandbox = false;
  int cores = 0;                 ///< Of each task; 0 for Slurm's default.
  std::size_t tasks = 0;         ///< 0 to go by the amount of work.
  std::uint64_t bytes_each = 0;  ///< What one check takes.
};

struct ArrayOutcome {
  std::size_t done = 0;
  std::filesystem::path logs{};
  std::vector<std::string> complaints{};
};

/// A job that runs `grade-task`. As it is, it only settles the class's GPU and its thresholds.
SlurmJob task_job(const GradeFolder& folder, const ArrayOptions& options);

/// Gives that job `work`, and waits for it. `listener` hears how many files are done, and how the
/// job stands.
ArrayOutcome check_as_array(const Batch& batch, const std::vector<Answer>& work,
                            const GradeFolder& folder, const ArrayOptions& options,
                            const std::function<void(std::size_t, const std::string&)>& listener);

/// What each task does on its node.
void check_own_slice(const Batch& batch, const std::filesystem::path& plan,
                     const GradingHost& host);

/// Clears the logs of earlier runs away. Gives the number of jobs that it had to cancel, since
/// their submitter was killed.
int clear_slurm_runs(const GradeFolder& folder);

}  // namespace warplab
