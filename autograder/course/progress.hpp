#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "course/lesson.hpp"

namespace warplab {

inline constexpr int progress_format = 1;

struct LessonProgress {
  std::string fingerprint;  ///< Of the exercise when it was last checked.
  bool passed = false;      ///< Every check, but perhaps for an unmeasured bandwidth.
  bool timed = false;       ///< Its bandwidth was measured too.
  double points = 0;
  int hints_seen = 0;
  std::string terms{};  ///< The terms_fingerprint() that it was checked by, if that is known.
};

/// Changes with the lesson's sizes and budget, and with the assignment of the course in `root`.
std::string terms_fingerprint(const std::filesystem::path& root, const Lesson& lesson);

/// Where an exercise stands, just as it is now.
enum class Standing : std::uint8_t { not_started, not_checked, not_passed, waits_for_gpu, done };

/// How far the student has come, in .warplab/progress.json, which git ignores.
struct Progress {
  std::map<std::string, LessonProgress> lessons;
  std::filesystem::path root{};  ///< Of the course. It is not stored.

  /// Whether the exercise passed, just as it is now.
  [[nodiscard]] bool finished(const Lesson& lesson) const;

  [[nodiscard]] Standing standing(const Lesson& lesson) const;
};

Progress read_progress(const std::filesystem::path& root);

/// Reads, changes and stores the progress, while other commands wait their turn. A crash leaves the
/// old file or the new one.
void update_progress(const std::filesystem::path& root,
                     const std::function<void(Progress&)>& change);

}  // namespace warplab
