#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "course/lesson.hpp"
#include "model/result.hpp"
#include "process/compiler.hpp"
#include "process/sandbox.hpp"

namespace warplab {

struct CheckOptions {
  bool use_gpu = true;  ///< If there is one.
  std::uint64_t seed = 0;
  std::optional<double> threshold{};  ///< In place of the profile's.
  Points points = default_points;
  std::vector<std::string> required{};  ///< Techniques, on top of the lesson's.
  std::vector<std::string> forbidden{};
  std::string gpu_model{};  ///< If set, bandwidth is unmeasured on any other.
  Architecture architecture = course_architecture;
  Sandbox sandbox = Sandbox::none;
  std::string which_gpu{};  ///< As CUDA_VISIBLE_DEVICES names it. If empty, the first.

  /// If set, the file is only timed, at this multiple of the lesson's size. Its output is still
  /// checked, but the simulator never sees it, so this is for files that are known to be safe.
  std::optional<double> only_time_at{};
  std::string input{};  ///< If set, that one of the lesson's `also_benched` sizes is timed.

  /// For the whole suite. Each of its steps has a limit too, but it may have to queue for a GPU.
  std::chrono::seconds patience = std::chrono::hours(2);

  /// The part of the lesson's timed size at which `threshold` was set. If unset, the profile's.
  std::optional<double> scale{};
};

/// Runs a lesson's suite on one file, in a process that can be thrown away, and scores it.
/// Throws an Error if the suite itself fails.
LessonResult check(const Lesson& lesson, const std::filesystem::path& file,
                   const CheckOptions& options);

/// Whether nothing failed, and nothing but the bandwidth went unmeasured.
bool passes(const LessonResult& result);

}  // namespace warplab
