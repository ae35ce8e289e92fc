#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classroom/downloads/intake.hpp"

namespace warplab {

/// One student's mark, with the ids and name of their Submission.
struct GradebookMark {
  std::string id;
  std::string name;
  std::vector<std::string> other_ids;
  std::optional<double> points;  ///< Without them, the student's row is left as it is.
  std::string comment;           ///< Plain text for Moodle's feedback column, if not empty.
};

/// The marks of a class for one assignment.
struct GradebookMarks {
  Platform platform = Platform::folders;  ///< Which tells what kind of id the students have.
  std::string title;                      ///< The assignment's. It may be empty.
  std::string column;     ///< The instructor's choice (--column): a name or Canvas's id, or empty.
  double max_points = 0;  ///< Marks are scaled from this to the column's maximum.
  std::vector<GradebookMark> students;
};

struct FilledGradebook {
  std::string text;        ///< The instructor's file, byte for byte, but for the marks.
  Platform platform{};     ///< Canvas or Moodle.
  std::string column;      ///< The heading of the column that was filled.
  std::size_t filled = 0;  ///< How many rows got a mark.
  std::vector<std::string> warnings;
};

/// Fills a Canvas gradebook export or a Moodle grading worksheet.
///
/// Throws an Error that names the cause (but not the file) if `text` is neither, or the column
/// cannot be chosen. That does not depend on the students, so a call with none tries a gradebook
/// before the class is graded.
FilledGradebook fill_gradebook(std::string_view text, const GradebookMarks& marks);

}  // namespace warplab
