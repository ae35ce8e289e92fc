#pragma once

#include <string>

#include "cli/common/progress_line.hpp"
#include "course/lesson.hpp"
#include "model/result.hpp"
#include "process/child.hpp"
#include "process/scratch_folder.hpp"

namespace warplab::cli {

/// `warplab check` on an exercise, in a process of its own, so that the caller can go on reading
/// keys and can drop the check at any moment.
class RunningCheck {
 public:
  RunningCheck(const Lesson& lesson, const std::string& device);

  /// Waits a moment at most.
  bool has_ended();

  /// These two are for a check that has ended. result() throws an Error if it gave no verdict.
  LessonResult result();
  bool passed();

 private:
  ProgressLine progress_;
  ScratchFolder folder_;
  std::string output_;
  Child child_;
};

}  // namespace warplab::cli
