#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "course/check_options.hpp"
#include "course/lesson.hpp"
#include "model/result.hpp"

namespace warplab {

/// Hears of a check while it runs.
struct CheckListener {
  /// The verdict of the small stage, if the large one follows it.
  std::function<void(const LessonResult&)> on_small_stage{};
  /// The part of the large stage that is done, and the size that is running.
  std::function<void(double, const std::string& size)> on_progress{};
  /// The answer's PTX, if it compiles.
  std::function<void(const std::string&)> on_ptx{};
};

/// Runs a lesson's suite on one file, in a process that can be thrown away. Then it applies the
/// threshold and the points. Throws an Error if the suite or the machine fails.
LessonResult check(const Lesson& lesson, const std::filesystem::path& file,
                   const CheckOptions& options, const CheckListener& listener = {});

/// Whether the host code was ended from outside, as when memory runs out or a Slurm job ends.
bool was_killed(const LessonResult& result);

/// Those of the checks, and the kernels' advice.
std::vector<Finding*> all_findings(LessonResult& result);

/// The lines that the forecast and the kernels name, apart from their advice.
std::vector<SourceLine*> forecast_places(LessonResult& result);

/// Every place where the result names a file.
std::vector<std::string*> file_names(LessonResult& result);

/// Leaves what is wrong, and takes out how to mend it.
void withhold_hints(LessonResult& result);

/// Whether nothing failed, and nothing but the bandwidth went unmeasured.
bool passes(const LessonResult& result);

}  // namespace warplab
