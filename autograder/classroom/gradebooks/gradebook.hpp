#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "classroom/gradebooks/sheet.hpp"

namespace warplab {

/// A Canvas gradebook export or a Moodle grading worksheet.
struct Gradebook {
  gradebooks::Table table;
  gradebooks::Sheet sheet;

  /// The heading of the column that gets the marks.
  [[nodiscard]] std::string column() const {
    return gradebooks::cell_text(table.header, sheet.mark_column);
  }
};

/// Throws an Error that names the file and the cause if it is neither, or the column cannot be
/// chosen.
Gradebook read_gradebook(const std::filesystem::path& file, const gradebooks::ColumnChoice& choice);

struct GradebookMark {
  double points = 0;    ///< On the column's own scale.
  std::string comment;  ///< Plain text for Moodle's feedback column, if not empty.
};

struct FilledGradebook {
  std::string text;        ///< The instructor's file, byte for byte, but for the marks.
  std::size_t filled = 0;  ///< How many rows got a mark.
  std::vector<std::string> warnings;
};

/// `marks` are by the index of the sheet's entry. Every other row is left as it is.
FilledGradebook fill_gradebook(const Gradebook& gradebook,
                               const std::map<std::size_t, GradebookMark>& marks);

}  // namespace warplab
