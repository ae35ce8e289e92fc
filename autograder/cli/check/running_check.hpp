#pragma once

#include <optional>
#include <string>

#include "cli/check/stage_view.hpp"
#include "course/lesson.hpp"
#include "model/json.hpp"
#include "process/child.hpp"
#include "process/scratch_folder.hpp"

namespace warplab::cli {

/// `warplab check` on an exercise, in a process of its own, so that the caller can go on reading
/// keys and can drop the check at any moment. It shows the stages as that process tells of them.
class RunningCheck {
 public:
  RunningCheck(const Lesson& lesson, const std::string& device, bool quick);

  /// Waits a moment at most.
  bool has_ended();

  /// These two are for a check that has ended. If it has no result, it has said why.
  std::optional<LessonResult> result();
  bool passed();

  StageView& view() { return view_; }

 private:
  void hear(const Json& message);
  void pass_on_warnings();

  StageView view_{true};
  ScratchFolder folder_;
  std::string printed_;
  std::optional<LessonResult> result_;
  Child child_;
};

/// The other end of that, for `check --for-watch`.
CheckListener listener_for_watch();
void tell_watch(const LessonResult& result);

}  // namespace warplab::cli
