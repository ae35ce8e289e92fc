#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace warplab {

/// A cell, and where it stands in the text, so that it can be replaced and the rest kept.
struct CsvCell {
  std::string text;       ///< Without its quotes.
  std::size_t begin = 0;  ///< Offsets in the whole text, around any quotes.
  std::size_t end = 0;
};

struct CsvRow {
  std::size_t line = 0;  ///< Where it starts, from 1.
  std::vector<CsvCell> cells;
};

/// Every row, blank ones too. Lines may end in LF, CRLF or CR, and a UTF-8 BOM is passed over.
/// Throws an Error that names the line of a quote that is never closed.
std::vector<CsvRow> read_csv(std::string_view text, char separator = ',');

/// One cell, quoted if it needs to be, or if `always_quoted`. Text that a spreadsheet would run as
/// a formula gets a leading apostrophe; a plain number such as -1.5 does not.
std::string csv_cell(std::string_view text, char separator = ',', bool always_quoted = false);

/// One row of such cells, with its CRLF.
std::string csv_row(const std::vector<std::string>& cells, char separator = ',');

}  // namespace warplab
