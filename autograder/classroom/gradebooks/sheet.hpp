#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "classroom/downloads/intake.hpp"
#include "classroom/gradebooks/table.hpp"

namespace warplab {

/// What a platform's list says of how work was handed in, where its download does not.
struct HandInStatus {
  bool known = false;
  /// How long after the platform's own deadline. Its text is rounded, so this is a range.
  std::chrono::seconds least_late{0};
  std::chrono::seconds most_late{0};
  bool extended = false;  ///< That deadline includes an extension.
  bool late_by_unknown_time = false;
  std::string unsubmitted;  ///< The platform's words, if the work is a draft or the like.
};

}  // namespace warplab

namespace warplab::gradebooks {

/// A student's row.
struct Entry {
  CsvRow row;
  std::string name;
  std::string own_id;  ///< The id that the platform's downloads use.
  std::vector<std::string> other_ids;
  std::string group;
  std::optional<double> maximum;
  std::string kept;  ///< Why its mark must stay as it is, if it must.
  HandInStatus status;
  std::optional<std::chrono::sys_seconds> submitted;
  std::string upload;  ///< PrairieLearn lists submissions, each by its id: our `version`.

  /// "Okafor, Ada (line 3)".
  [[nodiscard]] std::string label() const {
    return fmt::format("{} (line {})", name.empty() ? own_id : name, row.line);
  }
};

/// A list of students, of any kind.
struct Sheet {
  Platform platform = Platform::folders;  ///< Which stands for the instructor's own list.
  std::size_t mark_column = 0;
  std::optional<std::size_t> comment_column;
  std::vector<Entry> entries;
  std::vector<std::string> warnings;
  std::optional<std::size_t> maximum_column{};  ///< If that is not the marks' own.
};

/// What the marks' column is known by.
struct ColumnChoice {
  std::string title;   ///< The assignment's. It may be empty.
  std::string column;  ///< The instructor's choice (--column): a name or Canvas's id, or empty.
};

bool has_canvas_header(const Table& table);
Sheet canvas_sheet(const Table& table, const ColumnChoice& choice);

bool has_moodle_header(const Table& table);
Sheet moodle_sheet(const Table& table, const ColumnChoice& choice);

/// From a worksheet's cell such as "Submitted for grading - 1 day 2 hours late - Graded".
HandInStatus moodle_status(const std::string& text);

/// The number of Moodle's "Participant 5512", in any language. Empty if it is not of that form.
std::string participant_number(const std::string& identifier);

/// Any table with a column of ids, names or teams.
bool has_roster_header(const Table& table);
Sheet roster_sheet(const Table& table);

}  // namespace warplab::gradebooks
