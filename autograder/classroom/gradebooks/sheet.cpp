#include "classroom/gradebooks/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "classroom/formats/names.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace warplab::gradebooks {

std::optional<std::size_t> Table::column(const std::vector<std::string>& headings) const {
  for (const std::string& heading : headings) {
    const std::string wanted = folded_name(heading);
    for (std::size_t index = 0; index < header.cells.size() && !wanted.empty(); ++index) {
      if (folded_name(header.cells[index].text) == wanted) return index;
    }
  }
  return std::nullopt;
}

std::string Entry::label() const {
  return fmt::format("{} (line {})", name.empty() ? own_id : name, row->line);
}

std::string cell_text(const CsvRow& row, std::optional<std::size_t> column) {
  if (!column || *column >= row.cells.size()) return {};
  std::string text = row.cells[*column].text;
  constexpr std::string_view hard_space = "\u00A0";
  for (std::size_t at = 0; (at = text.find(hard_space, at)) != std::string::npos;)
    text.replace(at, hard_space.size(), " ");
  return showable_name(trimmed(text));
}

std::optional<double> cell_number(std::string text) {
  std::erase(text, ' ');
  // With both marks, the first only groups the thousands.
  const std::size_t comma = text.find(',');
  const std::size_t point = text.find('.');
  if (comma != std::string::npos && point != std::string::npos)
    std::erase(text, comma < point ? ',' : '.');
  std::replace(text.begin(), text.end(), ',', '.');
  if (text.find_first_not_of("-.0123456789") != std::string::npos) return std::nullopt;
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
