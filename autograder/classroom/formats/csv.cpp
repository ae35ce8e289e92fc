#include "classroom/formats/csv.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

/// Walks through CSV text, counting its lines.
struct CsvCursor {
  std::string_view text;
  char separator;
  std::size_t at = 0;
  std::size_t line = 1;

  [[nodiscard]] bool sees(char letter) const { return at < text.size() && text[at] == letter; }

  [[nodiscard]] bool at_cell_end() const {
    return at == text.size() || sees(separator) || sees('\n') || sees('\r');
  }

  char take() {
    const char letter = text[at++];
    if (letter == '\n' || (letter == '\r' && !sees('\n'))) ++line;
    return letter;
  }

  bool skip(char letter) { return sees(letter) && take() == letter; }

  /// From just after the opening quote.
  std::string quoted() {
    const std::size_t first_line = line;
    std::string content;
    while (at < text.size()) {
      const char letter = take();
      if (letter != '"' || skip('"')) {
        content += letter;
        continue;
      }
      while (skip(' ')) continue;
      // A stray quote would otherwise swallow the rows up to the next one.
      if (line == first_line || at_cell_end()) return content;
      break;
    }
    throw Error("line {} opens a quote that is not closed", first_line);
  }

  CsvCell cell() {
    CsvCell result{.begin = at};
    while (skip(' ')) result.text += ' ';
    if (skip('"')) result.text = quoted();
    while (!at_cell_end()) result.text += take();
    result.end = at;
    return result;
  }
};

bool looks_like_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  text.remove_prefix(std::min(text.find_first_not_of(" \n"), text.size()));
  if (text.empty() || std::string_view("=+-@").find(text.front()) == std::string_view::npos)
    return false;
  return text.front() != '-' || text.find_first_not_of("0123456789.,", 1) != std::string_view::npos;
}

}  // namespace

std::vector<CsvRow> read_csv(std::string_view text, char separator) {
  CsvCursor cursor{text, separator, text.starts_with(utf8_bom) ? utf8_bom.size() : 0};
  std::vector<CsvRow> rows;
  while (cursor.at < text.size()) {
    CsvRow& row = rows.emplace_back();
    row.line = cursor.line;
    do {
      row.cells.push_back(cursor.cell());
    } while (cursor.skip(separator));
    cursor.skip('\r');
    cursor.skip('\n');
  }
  return rows;
}

std::string csv_cell(std::string_view text, char separator, bool always_quoted) {
  std::string cell = looks_like_formula(text) ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  // A spreadsheet may split at semicolons or tabs whatever we meant, and find a formula after one.
  const std::string special{separator, ';', '\t', '"', '\r', '\n'};
  const bool quoted = always_quoted || cell.find_first_of(special) != std::string::npos;
  return quoted ? '"' + cell + '"' : cell;
}

std::string csv_row(const std::vector<std::string>& cells, char separator) {
  std::string row;
  for (const std::string& cell : cells) {
    if (&cell != &cells.front()) row += separator;
    row += csv_cell(cell, separator);
  }
  return row + "\r\n";
}

}  // namespace warplab
