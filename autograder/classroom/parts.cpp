#include "classroom/parts.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "classroom/formats/names.hpp"
#include "classroom/gradebooks/matching.hpp"

namespace warplab {
namespace {

using PartMarks = std::map<std::string, PartMark>;

gradebooks::Table parts_table(const Assignment& assignment, const std::filesystem::path& file) {
  if (assignment.parts.empty()) throw Error("the assignment has no [parts]");
  const auto table = gradebooks::find_table(file, [&](const gradebooks::Table& one) {
    return has_roster_header(one) && std::ranges::any_of(assignment.parts, [&](const auto& part) {
             return one.column({part.first}).has_value();
           });
  });
  if (table) return *table;
  std::vector<std::string> names;
  names.reserve(assignment.parts.size());
  for (const auto& part : assignment.parts) names.push_back(part.first);
  throw Error("it needs the headings id, {}", fmt::join(names, ", "));
}

PartMarks row_marks(const gradebooks::Table& table, const CsvRow& row,
                    const Assignment& assignment) {
  PartMarks marks;
  for (const auto& [name, worth] : assignment.parts) {
    const std::string text = gradebooks::cell_text(row, table.column({name}));
    const std::optional<double> points = gradebooks::cell_number(text);
    if (!text.empty() && !(points && 0 <= *points && *points <= worth)) {
      throw Error("line {} gives \"{}\" for {}. Write a number from 0 to {:g}, or nothing",
                  row.line, text, name, worth);
    }
    std::vector<std::string> headings{name + " comment", name + " comments"};
    if (assignment.parts.size() == 1) headings.insert(headings.end(), {"Comment", "Comments"});
    marks[name] = {points, gradebooks::cell_prose(row, table.column(headings))};
  }
  return marks;
}

/// A row that names no person may be a team's.
std::vector<ClassMember*> team_of_row(std::vector<ClassMember>& members,
                                      const gradebooks::Entry& entry) {
  const std::string& person = entry.own_id.empty() ? entry.name : entry.own_id;
  const std::vector<std::string> team = name_words(person.empty() ? entry.group : person);
  std::vector<ClassMember*> found;
  for (ClassMember& member : members) {
    if (!team.empty() && name_words(member.situation.team) == team) found.push_back(&member);
  }
  return found;
}

}  // namespace

void add_part_marks(Enrolment& enrolment, const Assignment& assignment,
                    const std::filesystem::path& file) {
  const gradebooks::Table table = parts_table(assignment, file);
  const gradebooks::Sheet sheet = roster_sheet(table);
  std::vector<ClassMember*> people;
  std::vector<gradebooks::Sought> sought;
  for (ClassMember& member : enrolment.members) {
    if (member.is_team) continue;
    people.push_back(&member);
    sought.push_back({&member.student, Platform::folders});
  }
  const gradebooks::Matches matches = match_rows(sheet, sought);
  std::map<const ClassMember*, std::size_t> team_lines;
  for (std::size_t row = 0; row < sheet.entries.size(); ++row) {
    const gradebooks::Entry& entry = sheet.entries[row];
    const PartMarks marks = row_marks(table, entry.row, assignment);
    if (const auto owner = matches.owners[row]; owner && !matches.is_team[*owner]) {
      for (const auto& [name, mark] : marks) {
        if (mark.points) people[*owner]->situation.parts[name] = mark;
      }
      continue;
    }
    const std::vector<ClassMember*> team = team_of_row(enrolment.members, entry);
    if (team.empty()) {
      enrolment.concerns.push_back(
          fmt::format("Parts: {} is no one in the class, or has another row too: it was not used.",
                      entry.label()));
    }
    for (ClassMember* member : team) {
      if (const auto [first, added] = team_lines.emplace(member, entry.row.line); !added)
        throw Error("lines {} and {} are for the same team", first->second, entry.row.line);
      member->situation.parts.insert(marks.begin(), marks.end());
    }
  }
}

}  // namespace warplab
