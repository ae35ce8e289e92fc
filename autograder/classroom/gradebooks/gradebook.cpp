#include "classroom/gradebooks/gradebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>

#include "classroom/formats/names.hpp"
#include "classroom/gradebooks/sheet.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "report/html.hpp"

namespace warplab::gradebooks {
namespace {

constexpr std::size_t most_title_rows = 20;

void expect_csv_text(std::string_view text) {
  if (text.starts_with("PK\3\4") || text.starts_with("\xD0\xCF"))
    throw Error("it is a spreadsheet's own file or a zip. Save it as CSV UTF-8");
  if (!is_utf8(text) || text.find('\0') != std::string_view::npos)
    throw Error("its encoding is not UTF-8. Save it as CSV UTF-8, or export it again");
}

bool is_blank_row(const CsvRow& row, std::size_t from = 0) {
  return from >= row.cells.size() ||
         std::all_of(row.cells.begin() + static_cast<std::ptrdiff_t>(from), row.cells.end(),
                     [](const CsvCell& cell) { return trimmed(cell.text).empty(); });
}

/// The separator and the first row are those that give a header which passes `test`.
std::optional<Table> find_table(std::string_view text, bool (*test)(const Table&),
                                std::string& damage) {
  for (const char separator : {',', ';', '\t', ':', '|'}) {
    Table table{separator};
    try {
      table.rows = read_csv(text, separator);
    } catch (const Error& error) {
      if (damage.empty()) damage = error.what();
    }
    std::erase_if(table.rows, [](const CsvRow& row) { return is_blank_row(row); });
    for (std::size_t tried = 0; tried <= most_title_rows && !table.rows.empty(); ++tried) {
      table.header = table.rows.front();
      table.rows.erase(table.rows.begin());
      if (test(table)) return table;
    }
  }
  return std::nullopt;
}

Table gradebook_table(std::string_view text) {
  expect_csv_text(text);
  std::string damage;
  std::optional<Table> table = find_table(text, has_canvas_header, damage);
  if (!table) table = find_table(text, has_moodle_header, damage);
  if (!table && !damage.empty()) throw Error("{}", damage);
  if (!table) {
    throw Error(
        "it has neither the headings of a Canvas gradebook export (Student, ID) nor those of a "
        "Moodle grading worksheet (Identifier, Grade)");
  }
  for (const CsvRow& row : table->rows) {
    if (is_blank_row(row, table->header.cells.size())) continue;
    throw Error("line {} has {} cells, and the header has {}. Put quotes around a cell with a '{}'",
                row.line, row.cells.size(), table->header.cells.size(), table->separator);
  }
  return *table;
}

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

/// The cells of a row that change, by column.
std::map<std::size_t, std::string> changed_cells(const Sheet& sheet, const Entry& entry,
                                                 double points, const std::string& comment,
                                                 bool decimal_comma,
                                                 std::vector<std::string>& warnings) {
  std::map<std::size_t, std::string> cells;
  const double rounded = std::round(points * 100) / 100;
  std::string mark = fmt::format("{}", rounded);
  if (decimal_comma) std::replace(mark.begin(), mark.end(), '.', ',');
  const std::string earlier = cell_text(*entry.row, sheet.mark_column);
  if (cell_number(earlier) != rounded) {
    cells[sheet.mark_column] = mark;
    if (!earlier.empty() && earlier != "-")
      warnings.push_back(fmt::format("{}: {} replaces {}.", entry.label(), mark, earlier));
  }
  if (sheet.platform == Platform::moodle && (rounded < 0 || rounded > entry.maximum))
    warnings.push_back(
        fmt::format("{}: Moodle will skip {} as out of range.", entry.label(), mark));

  if (!sheet.comment_column || comment.empty()) return cells;
  // Moodle takes a comment as HTML.
  const std::string html = html_text(comment);
  const std::string written = cell_text(*entry.row, sheet.comment_column);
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

FilledGradebook fill_gradebook(std::string_view text, const GradebookMarks& marks) {
  const gradebooks::Table table = gradebooks::gradebook_table(text);
  const gradebooks::Sheet sheet =
      has_canvas_header(table) ? canvas_sheet(table, marks) : moodle_sheet(table, marks);
  FilledGradebook filled{.platform = sheet.platform,
                         .column = gradebooks::cell_text(table.header, sheet.mark_column),
                         .warnings = sheet.warnings};
  const std::vector<const GradebookMark*> matched = match_marks(sheet, marks, filled.warnings);
  const bool decimal_comma = gradebooks::has_decimal_commas(table, sheet);
  gradebooks::CellWriter writer(text, table.separator);
  for (std::size_t index = 0; index < matched.size(); ++index) {
    const gradebooks::Entry& entry = sheet.entries[index];
    const GradebookMark* mark = matched[index];
    if (mark == nullptr || !mark->points) continue;
    if (!entry.kept.empty()) {
      filled.warnings.push_back(
          fmt::format("{} {}: the row is unchanged.", entry.label(), entry.kept));
      continue;
    }
    const bool scaled = entry.maximum && marks.max_points > 0;
    const double points =
        scaled ? *mark->points * *entry.maximum / marks.max_points : *mark->points;
    writer.replace(*entry.row, gradebooks::changed_cells(sheet, entry, points, mark->comment,
                                                         decimal_comma, filled.warnings));
    ++filled.filled;
  }
  filled.text = writer.result();
  return filled;
}

}  // namespace warplab
