#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "classroom/verdicts/batch.hpp"
#include "cli/common/progress_line.hpp"
#include "cli/instructor/grade.hpp"

/// What the ways of running `grade` share.
namespace warplab::cli {

/// A class, ready to be checked.
struct Grading {
  GradeFolder folder;
  ClassState state;
  Assignment assignment;
  Intake intake{};

  [[nodiscard]] Batch batch() const { return {folder, assignment, state}; }
};

/// The assignment that a class's state names.
Assignment assignment_of(const ClassState& state);

/// The best that there is. Throws an Error if there is none, unless none is asked for.
Sandbox chosen_sandbox(bool no_sandbox);

/// This machine's GPUs of the class's model, which is the first one's if the class has none yet.
/// It warns if they are all of another. With `gpu`, having none at all is an Error.
std::vector<std::string> class_gpus(Grading& grading, const std::string& device);

/// Whether calibrating could give a threshold to a lesson that has none.
bool lacks_thresholds(const Grading& grading);

/// Does that, on the first of `gpus`. Throws an Error if a lesson is left with none.
void calibrate_for_class(Grading& grading, const std::vector<std::string>& gpus);

/// How far a batch has come, on standard error: one line on a terminal, or else one for each tenth.
class BatchProgress {
 public:
  explicit BatchProgress(std::size_t total) : total_(total) {}
  void show(std::size_t done, const std::string& remark = {});

 private:
  std::size_t total_;
  std::size_t tenths_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  ProgressLine line_;
};

/// Checks what needs it as a job array. Gives the number of files that were sent.
std::size_t check_on_slurm(Grading& grading, const GradeArguments& arguments);

/// Ends the jobs of earlier runs whose submitter was killed, and clears their logs away.
void clear_slurm_runs(const GradeFolder& folder);

/// Checks one student's files again, and compares with their records. Gives the exit status.
int replay_student(const Grading& grading, const Submission& student, const GradingHost& host,
                   const GradeArguments& arguments);

}  // namespace warplab::cli
