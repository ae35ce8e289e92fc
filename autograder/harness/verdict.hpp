#pragma once

#include <span>

#include "harness/case_result.hpp"
#include "model/result.hpp"

/// A verdict is a function of the cases' results, in whatever order they ran.
namespace warplab {

using Results = std::span<const CaseResult>;

/// Why a stage's next case is not to run, if it is not.
std::optional<std::string> reason_to_wait(Stage stage, Results results);

/// The checks of an answer that compiles, and the notes on them. Its speed is reported, and
/// apply_threshold() judges that. Findings may still have a call stack in place of their line.
LessonResult verdict(const Lesson& lesson, Results results);

}  // namespace warplab
