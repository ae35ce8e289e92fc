#include "classroom/formats/spreadsheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "classroom/formats/archive.hpp"
#include "classroom/formats/csv.hpp"
#include "classroom/formats/names.hpp"
#include "model/error.hpp"
#include "model/file.hpp"

namespace warplab {
namespace {

constexpr std::uint64_t most_xml_bytes = 128 << 20;
constexpr std::size_t most_sheet_rows = 1 << 20;  // Excel's own limits.
constexpr std::size_t most_sheet_columns = 1 << 14;

/// An .xlsx is a zip of XML files, here by their names.
using Workbook = std::map<std::string, pugi::xml_document>;

Workbook unpacked_workbook(const std::filesystem::path& file) {
  Workbook workbook;
  ArchiveAllowance allowance;
  ArchiveReader reader(file, allowance);
  while (const std::optional<ArchiveEntry> entry = reader.next()) {
    if (!entry->name.ends_with(".xml") && !entry->name.ends_with(".rels")) continue;
    const std::string xml = reader.read(most_xml_bytes);
    if (!workbook[entry->name].load_buffer(xml.data(), xml.size(),
                                           pugi::parse_default | pugi::parse_ws_pcdata_single))
      throw Error("its {} is damaged", entry->name);
  }
  return workbook;
}

/// XPath to the elements of a name, whatever prefix their namespace has.
std::string elements(std::string_view name) {
  return fmt::format("*[local-name()='{}']", name);
}

/// Rich text comes in runs, among phonetic readings that are no part of it.
std::string runs_text(pugi::xml_node node) {
  static const pugi::xpath_query runs(
      fmt::format("{0} | {1}/{0}", elements("t"), elements("r")).c_str());
  std::string text;
  for (const pugi::xpath_node& run : node.select_nodes(runs)) text += run.node().child_value();
  return text;
}

std::string shown_value(pugi::xml_node cell, const std::vector<std::string>& strings) {
  static const pugi::xpath_query stored(
      fmt::format("{} | {}", elements("v"), elements("is")).c_str());
  const pugi::xml_node value = cell.select_node(stored).node();
  const std::string_view type = cell.attribute("t").as_string("n");
  if (type == "inlineStr") return runs_text(value);
  if (value.text().empty()) return {};
  // Excel stores 8.3 as 8.3000000000000007, and shows 15 digits.
  if (type == "n") return fmt::format("{:.15g}", value.text().as_double());
  if (type != "s") return value.child_value();
  const std::size_t index = value.text().as_ullong();
  if (index >= strings.size()) throw Error("the cell {} is damaged", cell.attribute("r").value());
  return strings[index];
}

/// "C7" is in column 3. A cell with no address follows the one before.
std::size_t column_number(std::string_view address, std::size_t before) {
  std::size_t number = 0;
  for (const char letter : address.substr(0, address.find_first_of("0123456789")))
    number = number * 26 + (letter - 'A' + 1);
  if (number > most_sheet_columns) throw Error("the cell {} is damaged", address);
  return number == 0 ? before + 1 : number;
}

/// Empty rows stay, so that a message's line is the sheet's row.
std::string sheet_csv(const pugi::xml_document& sheet, const std::vector<std::string>& strings) {
  const pugi::xpath_query cells(elements("c").c_str());
  std::vector<std::vector<std::string>> rows;
  std::size_t width = 0;
  for (const pugi::xpath_node& row : sheet.select_nodes(("/*/*/" + elements("row")).c_str())) {
    const std::size_t number = row.node().attribute("r").as_ullong();
    rows.resize(std::max(rows.size() + 1, std::min(number, most_sheet_rows)));
    std::size_t column = 0;
    for (const pugi::xpath_node& cell : row.node().select_nodes(cells)) {
      column = column_number(cell.node().attribute("r").value(), column);
      std::string value = shown_value(cell.node(), strings);
      if (value.empty()) continue;
      rows.back().resize(std::max(rows.back().size(), column));
      rows.back()[column - 1] = std::move(value);
      width = std::max(width, column);
    }
  }
  while (!rows.empty() && rows.back().empty()) rows.pop_back();
  std::string text;
  for (std::vector<std::string>& row : rows) {
    // The platforms refuse a row that is shorter than the header.
    if (!row.empty()) row.resize(width);
    text += csv_row(row);
  }
  return text;
}

std::vector<std::string> workbook_sheets(Workbook workbook) {
  if (!workbook.contains("xl/workbook.xml"))
    throw Error("it is a zip, but no .xlsx. Save the spreadsheet as .xlsx or CSV");
  std::vector<std::string> strings;
  for (const pugi::xml_node item : workbook["xl/sharedStrings.xml"].document_element())
    strings.push_back(runs_text(item));
  const pugi::xml_node links = workbook["xl/_rels/workbook.xml.rels"].document_element();
  const std::string visible =
      fmt::format("//{}[not(@state) or @state='visible']/@{}", elements("sheet"), elements("id"));
  std::vector<std::string> sheets;
  for (const pugi::xpath_node& id : workbook["xl/workbook.xml"].select_nodes(visible.c_str())) {
    const std::string target =
        links.find_child_by_attribute("Id", id.attribute().value()).attribute("Target").value();
    sheets.push_back(
        sheet_csv(workbook[target.starts_with('/') ? target.substr(1) : "xl/" + target], strings));
  }
  return sheets;
}

}  // namespace

std::vector<std::string> csv_sheets(const std::filesystem::path& file) {
  std::string bytes = read_file(file);
  if (bytes.starts_with("PK\3\4")) return workbook_sheets(unpacked_workbook(file));
  // Excel's "Unicode text" says so in its first two bytes.
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return {to_utf8(bytes, "UTF-16")};
  if (bytes.starts_with("\xD0\xCF"))
    throw Error("it is an old .xls, or has a password. Save the spreadsheet as .xlsx or CSV");
  std::erase(bytes, '\0');  // Some exports pad their text with these.
  return {bytes};
}

}  // namespace warplab
