#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "course/assignment.hpp"
#include "course/lesson.hpp"
#include "course/speed_history.hpp"

namespace warplab {

inline constexpr int progress_format = 1;

struct LessonProgress {
  std::string fingerprint;  ///< Of the exercise and its own files, when it was last checked.
  bool passed = false;      ///< Every check, but perhaps for an unmeasured bandwidth.
  bool timed = false;       ///< Its bandwidth was measured too.
  double points = 0;
  int hints_seen = 0;
  std::string terms{};       ///< The Progress::terms_of() that it was checked by, if that is known.
  bool large_stage = false;  ///< It was checked by a warplab that runs the large sizes.
  std::optional<Forecast> forecast{};
  bool skipped = false;   ///< The student has chosen to go on, although that fails.
  SpeedHistory speeds{};  ///< Of this version and earlier ones.
};

/// Where an exercise stands, just as it is now.
enum class Standing : std::uint8_t { not_started, not_checked, not_passed, waits_for_gpu, done };

/// How far the student has come, in .warplab/progress.json, which git ignores.
struct Progress {
  std::map<std::string, LessonProgress> lessons;
  Assignment assignment{};  ///< The course's own, if it has one. It is not stored.

  /// Changes with what a lesson is judged by: its sizes and budget, and the assignment's terms.
  [[nodiscard]] std::string terms_of(const Lesson& lesson) const;

  /// Whether a lesson was last checked by other terms.
  [[nodiscard]] bool has_new_terms(const Lesson& lesson) const;

  /// Whether the exercise waits for a GPU with a forecast that fails, and has not been skipped.
  [[nodiscard]] bool is_held_by_forecast(const Lesson& lesson) const;

  /// Whether the exercise passed, just as it is now, and no forecast holds it open.
  [[nodiscard]] bool finished(const Lesson& lesson) const;

  [[nodiscard]] Standing standing(const Lesson& lesson) const;

  /// Notes a whole check of the exercise, which had that fingerprint.
  void note(const Lesson& lesson, const std::string& fingerprint, const LessonResult& result,
            bool passed);
};

Progress read_progress(const std::filesystem::path& root);

/// Reads, changes and stores the progress, while other commands wait their turn. A crash leaves the
/// old file or the new one.
void update_progress(const std::filesystem::path& root,
                     const std::function<void(Progress&)>& change);

}  // namespace warplab
