#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/downloads/intake.hpp"
#include "course/assignment.hpp"

namespace warplab {

inline constexpr int adjustments_format = 1;

/// What the instructor has decided for one student.
struct Adjustment {
  std::optional<std::chrono::seconds> extension;
  std::optional<int> days_late;          ///< In place of the download's time.
  std::map<std::string, double> points;  ///< By the lesson's name, before any late penalty.
  std::optional<double> total;           ///< The final mark.
  std::string note;                      ///< The student sees it.
  bool accept_draft = false;             ///< Work that was never submitted is marked all the same.
  bool for_team = false;                 ///< Of a team's several submissions, this one counts.
};

/// By Submission::file_name, since a Moodle team and a participant may have one id.
using Adjustments = std::map<std::string, Adjustment>;

/// Writes the commented template if there is no such file, and never touches one that is there.
void offer_adjustments(const std::filesystem::path& file);

/// Throws an Error that names the line of an unknown student, lesson or key, or of a value that is
/// out of range.
Adjustments read_adjustments(const std::filesystem::path& file, const Assignment& assignment,
                             const std::vector<Submission>& students);

/// By their id, or else another id or their name that no one else has. Throws an Error otherwise.
const Submission& student_called(const std::vector<Submission>& students, const std::string& word);

}  // namespace warplab
