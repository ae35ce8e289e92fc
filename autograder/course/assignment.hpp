#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "course/course.hpp"
#include "course/time_zone.hpp"
#include "model/program.hpp"
#include "model/result.hpp"

namespace warplab {

inline constexpr int assignment_format = 1;

/// At the root of a handout, this file is the course's own assignment.
inline constexpr std::string_view assignment_file_name = "assignment.toml";

/// What an assignment asks of one lesson.
struct Terms {
  Points points = default_points;
  std::vector<std::string> required{};  ///< Techniques, on top of the lesson's.
  std::vector<std::string> forbidden{};
  std::optional<double> threshold{};  ///< The instructor's, or else that of the target GPU.
  /// The threshold as a multiple of the reference's share. With a target GPU, `threshold` is what
  /// that comes to there.
  std::optional<double> threshold_of_reference{};
  bool hints = true;
  std::vector<Size> hidden_sizes{};  ///< Only `grade` runs them.

  bool operator==(const Terms&) const = default;
};

/// By default, late work loses nothing.
struct LatePolicy {
  std::chrono::minutes grace{0};
  double percent_per_day = 0;      ///< Of the mark, for each day that has begun.
  std::optional<int> most_days{};  ///< Work that is later still gets nothing.

  bool operator==(const LatePolicy&) const = default;
};

struct Assignment {
  std::string title{};
  std::vector<Lesson> lessons{};         ///< In the course's order.
  std::map<std::string, Terms> terms{};  ///< For each of those, by its name.
  std::string gpu{};                     ///< The model that marks are timed on; empty for any.
  std::string nvcc{};                    ///< Such as "13.0"; empty for any.
  Architecture architecture = course_architecture;
  std::optional<std::chrono::sys_seconds> due{};
  TimeZone zone{};  ///< Of the times that a platform gives with none.
  LatePolicy late{};
  std::filesystem::path private_folder{};  ///< Absolute; empty if the file names none.
  std::map<std::string, double> parts{};   ///< What people mark, such as a report, and its points.

  [[nodiscard]] double lesson_points() const;

  /// The lessons' and the parts' points together.
  [[nodiscard]] double max_points() const;

  /// Whether a version such as "13.0.88" is the one asked for.
  [[nodiscard]] bool accepts_nvcc(std::string_view version) const;
};

/// Throws an Error that names the file, and the line or key at fault.
Assignment read_assignment(const std::filesystem::path& file, const Course& course);

/// A file that reads back as the same assignment wherever its lessons and its GPU's profile are.
/// It names no private folder, and holds no hidden size and none of the instructor's comments.
std::string assignment_text(const Assignment& assignment);

/// The usual points and no further terms, for lessons such as "1-4" or "1,3,7-9", or for all of
/// them if `list` is empty.
Assignment plain_assignment(const Course& course, const std::string& list = {});

/// The course's assignment.toml, or else the plain assignment of all its lessons.
Assignment own_assignment(const Course& course);

/// "2027-03-02 at 23:59 (UTC-05:00)": in the offset of `due`.
std::string time_text(const TimeZone& zone, std::chrono::sys_seconds instant);

/// The days that have begun since the due date and the extension; 0 within the grace period.
int days_late(const Assignment& assignment, std::chrono::sys_seconds submitted,
              std::chrono::seconds extension = {});

/// The share of its mark that work keeps when it is so many days late, from 0 to 1.
double share_kept(const LatePolicy& late, int days);

}  // namespace warplab
