// A list of students that the instructor keeps, or that some platform has exported.
#include <algorithm>
#include <ctime>
#include <regex>

#include "classroom/formats/names.hpp"
#include "classroom/gradebooks/sheet.hpp"
#include "model/text.hpp"

namespace warplab::gradebooks {
namespace {

struct RosterColumns {
  std::vector<std::size_t> ids;  ///< The likeliest to be a download's id comes first.
  std::optional<std::size_t> name, first_name, last_name, team, submitted, upload;
};

RosterColumns roster_columns(const Table& table) {
  RosterColumns columns{.name = table.column({"Name", "Full name", "Student", "Student name"}),
                        .first_name = table.column({"First name", "Given name"}),
                        .last_name = table.column({"Last name", "Surname", "Family name"}),
                        .team = table.column({"Team", "Team name", "Group name", "Group"}),
                        .submitted = table.column({"Submitted", "Submission date"}),
                        .upload = table.column({"submission_id"})};
  for (const char* heading : {"ID", "canvas_user_id", "Identifier", "UID", "Username", "Student ID",
                              "SID", "User ID", "SIS User ID", "ID number", "Login", "Login ID",
                              "SIS Login ID", "Email", "Email address", "github_username"}) {
    if (const auto column = table.column({heading})) columns.ids.push_back(*column);
  }
  return columns;
}

/// Only with its offset from UTC: a mark must not depend on the machine's zone.
std::optional<std::chrono::sys_seconds> submitted_at(const CsvRow& row,
                                                     std::optional<std::size_t> column) {
  static const std::regex iso(R"((\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d{1,9})? ?(.{1,6}))");
  const std::string text = cell_text(row, column);
  if (text.empty()) return std::nullopt;
  const std::string plain = std::regex_replace(text.substr(0, 64), iso, "$1 $2 $3");
  std::tm time{};
  const char* end = strptime(plain.c_str(), "%Y-%m-%d %H:%M:%S %z", &time);
  if (end == nullptr || *end != '\0') {
    throw Error("line {} gives the time as \"{}\". Write it like 2027-03-02T23:59:00-05:00",
                row.line, text);
  }
  const long offset = time.tm_gmtoff;
  return std::chrono::sys_seconds(std::chrono::seconds(timegm(&time) - offset));
}

/// Lists also have rows such as a column's total.
bool is_someone(const Entry& entry) {
  const std::string words = folded_name(entry.own_id + entry.name + entry.group);
  return !words.empty() && words != "total" && words != "average" && words != "pointspossible";
}

}  // namespace

bool has_roster_header(const Table& table) {
  const RosterColumns columns = roster_columns(table);
  return !columns.ids.empty() || columns.name || columns.last_name || columns.team;
}

Sheet roster_sheet(const Table& table) {
  const RosterColumns columns = roster_columns(table);
  Sheet sheet;
  for (const CsvRow& row : table.rows) {
    Entry entry{.row = row,
                .name = cell_text(row, columns.name),
                .group = cell_text(row, columns.team),
                .submitted = submitted_at(row, columns.submitted),
                .upload = cell_text(row, columns.upload)};
    if (entry.name.empty()) {
      entry.name = trimmed(fmt::format("{} {}", cell_text(row, columns.first_name),
                                       cell_text(row, columns.last_name)));
    }
    for (const std::size_t column : columns.ids) {
      std::string id = cell_id(row, column);
      if (column == table.column({"Identifier"}) && !participant_number(id).empty())
        id = participant_number(id);
      if (id.empty()) continue;
      if (entry.own_id.empty()) entry.own_id = id;
      entry.other_ids.push_back(id);
    }
    if (is_someone(entry)) sheet.entries.push_back(entry);
  }
  return sheet;
}

}  // namespace warplab::gradebooks
