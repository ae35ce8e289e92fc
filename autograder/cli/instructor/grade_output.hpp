#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "classroom/appeal.hpp"
#include "classroom/class_grading.hpp"
#include "classroom/verdicts/job_array.hpp"
#include "cli/common/progress_line.hpp"

/// What `grade` prints.
namespace warplab::cli {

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

/// On standard error: what a job array has left undone of its `files`, and what its logs say.
void print_array_troubles(const ArrayOutcome& outcome, std::size_t files);

void print_class_summary(const Grading& grading, const ClassSummary& summary, std::size_t checked);

void print_replay(const Replay& replay, const Lesson& lesson, const Submission& student);

}  // namespace warplab::cli
