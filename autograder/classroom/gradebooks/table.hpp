#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classroom/formats/csv.hpp"
#include "model/error.hpp"

/// The instructor's spreadsheets: gradebooks, rosters, and marks given by people.
namespace warplab::gradebooks {

/// The rows of a spreadsheet that are not blank, from its header on.
struct Table {
  std::string text;  ///< The whole of it as CSV, which the cells' offsets are in.
  char separator = ',';
  CsvRow header;
  std::vector<CsvRow> rows;

  /// The first column with one of these headings, in any letter case.
  [[nodiscard]] std::optional<std::size_t> column(const std::vector<std::string>& headings) const;
};

/// The sheet, the separator and the first row are those that give a header which passes `test`.
/// Throws an Error if the file is damaged.
std::optional<Table> find_table(const std::filesystem::path& file,
                                const std::function<bool(const Table&)>& test);

/// Runs `read`, and puts the file's name in front of its Error.
template <typename Read>
auto in_file(const std::filesystem::path& file, Read read) {
  try {
    return read();
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

/// Trimmed, and in plain_form(). Empty if there is no such column, or the row ends before it.
std::string cell_text(const CsvRow& row, std::optional<std::size_t> column);

/// As it was typed, with its line breaks.
std::string cell_prose(const CsvRow& row, std::optional<std::size_t> column);

/// Without the decimal point that scripts give to a number.
std::string cell_id(const CsvRow& row, std::optional<std::size_t> column);

/// "9.5" or "9,5".
std::optional<double> cell_number(std::string text);

/// A column's maximum, if the cell has one. "1,000" could be two numbers, and is an Error.
std::optional<double> cell_maximum(const CsvRow& row, std::size_t column);

}  // namespace warplab::gradebooks
