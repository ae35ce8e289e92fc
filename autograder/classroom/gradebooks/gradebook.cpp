#include "classroom/gradebooks/gradebook.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>

#include "classroom/formats/names.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "report/html.hpp"

namespace warplab::gradebooks {
namespace {

/// Marks are written as the file's other numbers are: those of the marks' own columns, if any has
/// decimals. Elsewhere a comma may part a list, and before three digits it may mark thousands.
bool has_decimal_commas(const Table& table, const Sheet& sheet) {
  static const std::regex decimals(R"(-?\d[\d.,]{0,20}[.,](\d{1,2}|\d{4,20}))");
  int lead_of_commas = 0;
  for (const CsvRow& row : table.rows) {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const std::string text = cell_text(row, column);
      if (!std::regex_match(text, decimals)) continue;
      const bool comma = text[text.find_last_of(".,")] == ',';
      if (column == sheet.mark_column || column == sheet.maximum_column) return comma;
      const bool two_decimals = text.find_last_of(".,") + 3 == text.size();
      if (two_decimals || table.separator != ',') lead_of_commas += comma ? 1 : -1;
    }
  }
  return lead_of_commas > 0;
}

/// Copies a text, replacing some of its cells. Rows must come in order.
class CellWriter {
 public:
  CellWriter(std::string_view text, char separator) : text_(text), separator_(separator) {}

  void replace(const CsvRow& row, const std::map<std::size_t, std::string>& cells) {
    std::size_t columns = row.cells.size();
    for (const auto& [column, content] : cells) {
      const bool present = column < row.cells.size();
      const CsvCell& cell = present ? row.cells[column] : row.cells.back();
      result_ += text_.substr(copied_, (present ? cell.begin : cell.end) - copied_);
      copied_ = cell.end;
      for (; columns <= column; ++columns) result_ += separator_;
      const bool was_quoted = present && text_.substr(cell.begin).starts_with('"');
      result_ += csv_cell(content, separator_, was_quoted);
    }
  }

  [[nodiscard]] std::string result() const { return result_ + std::string(text_.substr(copied_)); }

 private:
  std::string_view text_;
  char separator_;
  std::string result_;
  std::size_t copied_ = 0;
};

/// Moodle takes a comment as HTML, which in ASCII is right whatever the file's encoding.
std::string ascii_html(const std::string& text) {
  const std::string html = html_text(text);
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(html.c_str());
  std::string ascii;
  for (std::size_t at = 0; at < html.size();) {
    utf8proc_int32_t point = 0;
    at += std::max<utf8proc_ssize_t>(1, utf8proc_iterate(bytes + at, -1, &point));
    ascii += point < 0x80 ? std::string(1, static_cast<char>(point)) : fmt::format("&#{};", point);
  }
  return ascii;
}

/// The cells of a row that change, by column.
std::map<std::size_t, std::string> changed_cells(const Sheet& sheet, const Entry& entry,
                                                 double points, const std::string& comment,
                                                 bool decimal_comma,
                                                 std::vector<std::string>& warnings) {
  std::map<std::size_t, std::string> cells;
  const double rounded = std::round(points * 100) / 100;
  std::string mark = fmt::format("{}", rounded);
  if (decimal_comma) std::replace(mark.begin(), mark.end(), '.', ',');
  const std::string earlier = cell_text(entry.row, sheet.mark_column);
  if (cell_number(earlier) != rounded) {
    cells[sheet.mark_column] = mark;
    if (!earlier.empty() && earlier != "-")
      warnings.push_back(fmt::format("{}: {} replaces {}.", entry.label(), mark, earlier));
  }
  if (sheet.platform == Platform::moodle && (rounded < 0 || rounded > entry.maximum))
    warnings.push_back(
        fmt::format("{}: Moodle will skip {} as out of range.", entry.label(), mark));

  if (!sheet.comment_column || comment.empty()) return cells;
  const std::string html = ascii_html(comment);
  const std::string written = cell_text(entry.row, sheet.comment_column);
  if (written.empty()) {
    cells[*sheet.comment_column] = html;
  } else if (written != showable_name(trimmed(html))) {
    warnings.push_back(entry.label() + " has a feedback comment already, which was kept.");
  }
  return cells;
}

}  // namespace
}  // namespace warplab::gradebooks

namespace warplab {

Gradebook read_gradebook(const std::filesystem::path& file,
                         const gradebooks::ColumnChoice& choice) {
  return gradebooks::in_file(file, [&]() -> Gradebook {
    if (const auto table = gradebooks::find_table(file, gradebooks::has_canvas_header))
      return {*table, canvas_sheet(*table, choice)};
    if (const auto table = gradebooks::find_table(file, gradebooks::has_moodle_header))
      return {*table, moodle_sheet(*table, choice)};
    throw Error(
        "it has neither the headings of a Canvas gradebook export (Student, ID) nor those of a "
        "Moodle grading worksheet (Identifier, Grade). Give any other list of students as "
        "--roster");
  });
}

FilledGradebook fill_gradebook(const Gradebook& gradebook,
                               const std::map<std::size_t, GradebookMark>& marks) {
  const auto& [table, sheet] = gradebook;
  FilledGradebook filled;
  const bool decimal_comma = gradebooks::has_decimal_commas(table, sheet);
  gradebooks::CellWriter writer(table.text, table.separator);
  for (const auto& [index, mark] : marks) {
    const gradebooks::Entry& entry = sheet.entries.at(index);
    if (!entry.kept.empty()) {
      filled.warnings.push_back(
          fmt::format("{} {}: the row is unchanged.", entry.label(), entry.kept));
      continue;
    }
    writer.replace(entry.row, gradebooks::changed_cells(sheet, entry, mark.points, mark.comment,
                                                        decimal_comma, filled.warnings));
    ++filled.filled;
  }
  filled.text = writer.result();
  return filled;
}

}  // namespace warplab
