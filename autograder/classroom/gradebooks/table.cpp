#include "classroom/gradebooks/table.hpp"

#include <algorithm>
#include <charconv>

#include "classroom/formats/names.hpp"
#include "classroom/formats/spreadsheet.hpp"
#include "model/text.hpp"

namespace warplab::gradebooks {
namespace {

constexpr std::size_t most_title_rows = 20;

bool is_blank_row(const CsvRow& row, std::size_t from = 0) {
  return from >= row.cells.size() ||
         std::all_of(row.cells.begin() + static_cast<std::ptrdiff_t>(from), row.cells.end(),
                     [](const CsvCell& cell) { return trimmed(cell.text).empty(); });
}

bool find_header(Table& table, const std::function<bool(const Table&)>& test) {
  std::erase_if(table.rows, [](const CsvRow& row) { return is_blank_row(row); });
  for (std::size_t tried = 0; tried <= most_title_rows && !table.rows.empty(); ++tried) {
    table.header = table.rows.front();
    table.rows.erase(table.rows.begin());
    if (test(table)) return true;
  }
  return false;
}

void refuse_long_rows(const Table& table) {
  for (const CsvRow& row : table.rows) {
    if (is_blank_row(row, table.header.cells.size())) continue;
    throw Error("line {} has {} cells, and the header has {}. Put quotes around a cell with a '{}'",
                row.line, row.cells.size(), table.header.cells.size(), table.separator);
  }
}

}  // namespace

std::optional<std::size_t> Table::column(const std::vector<std::string>& headings) const {
  for (const std::string& heading : headings) {
    const std::string wanted = folded_name(heading);
    for (std::size_t index = 0; index < header.cells.size() && !wanted.empty(); ++index) {
      if (folded_name(cell_text(header, index)) == wanted) return index;
    }
  }
  return std::nullopt;
}

std::optional<Table> find_table(const std::filesystem::path& file,
                                const std::function<bool(const Table&)>& test) {
  std::string damage;
  for (const std::string& text : csv_sheets(file)) {
    for (const char separator : {',', ';', '\t', ':', '|'}) {
      Table table{text, separator};
      try {
        table.rows = read_csv(text, separator);
      } catch (const Error& error) {
        if (damage.empty()) damage = error.what();
      }
      if (!find_header(table, test)) continue;
      refuse_long_rows(table);
      return table;
    }
  }
  if (!damage.empty()) throw Error("{}", damage);
  return std::nullopt;
}

std::string cell_prose(const CsvRow& row, std::optional<std::size_t> column) {
  if (!column || *column >= row.cells.size()) return {};
  // Rows are told apart by ids, which are ASCII. So only names and comments suffer if Excel's
  // code page was another.
  const std::string& bytes = row.cells[*column].text;
  std::string text = is_utf8(bytes) ? bytes : to_utf8(bytes, "WINDOWS-1252");
  constexpr std::string_view hard_space = "\u00A0";
  for (std::size_t at = 0; (at = text.find(hard_space, at)) != std::string::npos;)
    text.replace(at, hard_space.size(), " ");
  std::erase(text, '\r');
  return std::string(trimmed(text));
}

std::string cell_text(const CsvRow& row, std::optional<std::size_t> column) {
  return std::string(trimmed(plain_form(cell_prose(row, column))));
}

std::string cell_id(const CsvRow& row, std::optional<std::size_t> column) {
  const std::string text = cell_text(row, column);
  const std::string whole = text.substr(0, text.size() - 2);
  return text.ends_with(".0") && is_digits(whole) ? whole : text;
}

std::optional<double> cell_number(std::string text) {
  std::erase(text, ' ');
  // With both marks, the first only groups the thousands.
  const std::size_t comma = text.find(',');
  const std::size_t point = text.find('.');
  if (comma != std::string::npos && point != std::string::npos)
    std::erase(text, comma < point ? ',' : '.');
  std::replace(text.begin(), text.end(), ',', '.');
  if (text.find_first_not_of("+-.0123456789eE") != std::string::npos) return std::nullopt;
  double number = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result read = std::from_chars(text.data(), end, number);
  if (read.ec != std::errc{} || read.ptr != end) return std::nullopt;
  return number;
}

std::optional<double> cell_maximum(const CsvRow& row, std::size_t column) {
  const std::string text = cell_text(row, column);
  if (text.empty()) return std::nullopt;
  const std::optional<double> number = cell_number(text);
  const bool maybe_thousands = text.size() == 5 && (text[1] == ',' || text[1] == '.');
  if (!number || maybe_thousands) {
    throw Error(
        "line {} gives the maximum as \"{}\". Write it as a plain number, such as 10 or 1000",
        row.line, text);
  }
  return *number > 0 ? number : std::nullopt;
}

}  // namespace warplab::gradebooks
