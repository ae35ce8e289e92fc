#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classroom/formats/csv.hpp"
#include "classroom/gradebooks/gradebook.hpp"

/// The steps of fill_gradebook(): find the table, match its rows, write the marks.
namespace warplab::gradebooks {

/// The rows of a CSV file that are not blank, from its header on.
struct Table {
  char separator = ',';
  CsvRow header;
  std::vector<CsvRow> rows;

  /// The first column with one of these headings, in any letter case.
  [[nodiscard]] std::optional<std::size_t> column(const std::vector<std::string>& headings) const;
};

/// Trimmed. Empty if there is no such column, or the row ends before it.
std::string cell_text(const CsvRow& row, std::optional<std::size_t> column);

/// "9.5" or "9,5".
std::optional<double> cell_number(std::string text);

/// A column's maximum, if the cell has one. "1,000" could be two numbers, and is an Error.
std::optional<double> cell_maximum(const CsvRow& row, std::size_t column);

/// A student's row.
struct Entry {
  const CsvRow* row = nullptr;
  std::string name;
  std::string own_id;  ///< The id that the platform's downloads use.
  std::vector<std::string> other_ids;
  std::string group;
  std::optional<double> maximum;
  std::string kept;  ///< Why its mark must stay as it is, if it must.

  /// "Okafor, Ada (line 3)".
  [[nodiscard]] std::string label() const;
};

/// What filling needs to know about either platform's file. It points into a Table.
struct Sheet {
  Platform platform{};
  std::size_t mark_column = 0;
  std::optional<std::size_t> comment_column;
  std::vector<Entry> entries;
  std::vector<std::string> warnings;
  std::optional<std::size_t> maximum_column{};  ///< If that is not the marks' own.
};

bool has_canvas_header(const Table& table);
Sheet canvas_sheet(const Table& table, const GradebookMarks& marks);

bool has_moodle_header(const Table& table);
Sheet moodle_sheet(const Table& table, const GradebookMarks& marks);

/// For each entry, the one mark that is theirs, or null. All else is told in `warnings`.
std::vector<const GradebookMark*> match_marks(const Sheet& sheet, const GradebookMarks& marks,
                                              std::vector<std::string>& warnings);

}  // namespace warplab::gradebooks
