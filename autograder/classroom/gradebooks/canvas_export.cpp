// Canvas's gradebook export: a row for each student, a column "TITLE (ID)" for each assignment.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "classroom/formats/names.hpp"
#include "classroom/gradebooks/sheet.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace warplab::gradebooks {
namespace {

struct CanvasColumn {
  std::size_t index;
  std::string heading;
  std::string title;
  std::string id;  ///< Empty for a column that the instructor added.
};

/// "Okafor, Ada", also where the export has the names apart.
std::string student_name(const Table& table, const CsvRow& row) {
  const std::string last = cell_text(row, table.column({"Student", "LastName"}));
  const std::string first =
      table.column({"Student"}) ? "" : cell_text(row, table.column({"FirstName"}));
  return last + (last.empty() || first.empty() ? "" : ", ") + first;
}

/// In any language, it has numbers, and comes before the first student.
const CsvRow* points_possible_row(const Table& table) {
  const auto named = std::ranges::find_if(table.rows, [&](const CsvRow& row) {
    return folded_name(student_name(table, row)) == "pointspossible";
  });
  if (named != table.rows.end()) return &*named;
  for (const CsvRow& row : table.rows) {
    for (const char* heading : {"ID", "SIS User ID", "SIS Login ID", "Section"}) {
      if (!cell_text(row, table.column({heading})).empty()) return nullptr;
    }
    if (std::ranges::any_of(row.cells,
                            [](const CsvCell& cell) { return cell_number(cell.text).has_value(); }))
      return &row;
  }
  return nullptr;
}

/// Those that are neither about the student nor a total.
std::vector<CanvasColumn> markable_columns(const Table& table, const CsvRow* points) {
  std::vector<std::optional<std::size_t>> fixed;
  for (const char* heading : {"Student", "LastName", "FirstName", "ID", "SIS User ID",
                              "SIS Login ID", "Integration ID", "Root Account", "Section"})
    fixed.push_back(table.column({heading}));
  std::vector<CanvasColumn> columns;
  for (std::size_t index = 0; index < table.header.cells.size(); ++index) {
    const std::string heading = cell_text(table.header, index);
    const bool total = points != nullptr && folded_name(cell_text(*points, index)) == "readonly";
    if (heading.empty() || total || std::count(fixed.begin(), fixed.end(), index) != 0) continue;
    CanvasColumn column{index, heading, heading};
    const std::size_t open = heading.rfind('(');
    if (open != std::string::npos && heading.ends_with(')')) {
      const std::string id = heading.substr(open + 1, heading.size() - open - 2);
      if (is_digits(id)) column = {index, heading, heading.substr(0, open), id};
    }
    columns.push_back(column);
  }
  return columns;
}

std::vector<CanvasColumn> columns_called(std::vector<CanvasColumn> columns,
                                         const std::string& name) {
  const std::vector<std::string> words = name_words(name);
  std::erase_if(columns, [&](const CanvasColumn& column) {
    return words.empty() || (name_words(column.title) != words &&
                             name_words(column.heading) != words && column.id != name);
  });
  return columns;
}

bool has_marks(const Table& table, const CanvasColumn& column) {
  return std::ranges::any_of(table.rows, [&](const CsvRow& row) {
    const std::string mark = ascii_lowered(cell_text(row, column.index));
    return !cell_text(row, table.column({"ID"})).empty() && !mark.empty() && mark != "n/a";
  });
}

CanvasColumn chosen_column(const Table& table, const ColumnChoice& choice,
                           std::vector<std::string>& warnings) {
  const std::vector<CanvasColumn> columns = markable_columns(table, points_possible_row(table));
  const std::string& wanted = choice.column.empty() ? choice.title : choice.column;
  const std::vector<CanvasColumn> called = columns_called(columns, wanted);
  if (called.size() == 1) return called.front();

  std::vector<CanvasColumn> choices = called.empty() ? columns : called;
  // A column with no id, such as Notes or Final Score, is filled only if it is asked for.
  std::erase_if(choices, [](const CanvasColumn& column) { return column.id.empty(); });
  if (choices.empty())
    throw Error("it has no assignment's column. Create the assignment in Canvas, and export again");
  if (choices.size() == 1 && choice.column.empty()) {
    if (has_marks(table, choices.front())) {
      throw Error(
          "no column is called \"{}\", and the only one, \"{}\", has marks already. Create the "
          "assignment in Canvas and export again, or give --column {} to write over them",
          wanted, choices.front().heading, choices.front().id);
    }
    if (!wanted.empty()) {
      warnings.push_back(fmt::format("No column is called \"{}\", so the only one was filled: {}.",
                                     wanted, choices.front().heading));
    }
    return choices.front();
  }
  std::vector<std::string> headings;
  headings.reserve(choices.size());
  for (const CanvasColumn& column : choices) headings.push_back('"' + column.heading + '"');
  throw Error("{}. Choose one with --column, by its name or number: {}",
              wanted.empty() ? "it has several assignments"
                             : fmt::format("{} column is called \"{}\"",
                                           called.empty() ? "no" : "more than one", wanted),
              fmt::join(headings, ", "));
}

}  // namespace

bool has_canvas_header(const Table& table) {
  return table.column({"Student", "LastName"}) && table.column({"ID"});
}

Sheet canvas_sheet(const Table& table, const ColumnChoice& choice) {
  Sheet sheet{Platform::canvas};
  const CsvRow* points = points_possible_row(table);
  sheet.mark_column = chosen_column(table, choice, sheet.warnings).index;
  const std::optional<double> maximum =
      points == nullptr ? std::nullopt : cell_maximum(*points, sheet.mark_column);
  if (!maximum)
    sheet.warnings.emplace_back("The column has no Points Possible, so the marks are not scaled.");
  const auto id = table.column({"ID"});
  const std::vector other_ids{table.column({"SIS User ID"}), table.column({"SIS Login ID"}),
                              table.column({"Integration ID"})};
  for (const CsvRow& row : table.rows) {
    Entry entry{row, student_name(table, row), cell_id(row, id)};
    // Rows such as "Manual Posting" have neither.
    if (&row == points || (entry.name.empty() && entry.own_id.empty())) continue;
    for (const auto column : other_ids) entry.other_ids.push_back(cell_id(row, column));
    entry.maximum = maximum;
    const std::string mark = ascii_lowered(cell_text(row, sheet.mark_column));
    if (mark == "ex" || mark == "excused") entry.kept = "is excused";
    if (mark == "n/a") entry.kept = "was not given this assignment";
    if (entry.name == "Student, Test") entry.kept = "is Canvas's own test student";
    sheet.entries.push_back(entry);
  }
  return sheet;
}

}  // namespace warplab::gradebooks
