#pragma once

#include <optional>
#include <string>
#include <vector>

#include "classroom/marks.hpp"

namespace warplab {

/// One lesson, checked again.
struct Replay {
  LessonMark mark;
  std::optional<bool> same{};  ///< Nothing if there were not two verdicts to compare.
  std::vector<std::string> remarks{};
};

/// Checks the file again with its own seed, and compares with its record. The new verdict is stored
/// only if there was none.
Replay replay_lesson(const Batch& batch, LessonMark mark, const GradingHost& host);

/// What `grade --student --json` prints.
Json appeal_json(const Intake& intake, const Submission& student,
                 const std::vector<Replay>& replays);

}  // namespace warplab
