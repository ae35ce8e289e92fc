#include "classroom/adjustments.hpp"

#include <algorithm>
#include <vector>

#include "course/toml_table.hpp"
#include "model/file.hpp"

namespace warplab {
namespace {

constexpr std::string_view adjustments_template =
    R"(# Extensions, and marks changed by hand. warplab reads this file and never changes it.
# After an edit, run the same grade command again: no file is checked a second time.
format = 1

# A student has one table, under their id in marks.csv. Every key may be left out.
#
# [student."4821"]
# extension_days = 2        # moves their due date; 0.5 is twelve hours
# days_late = 1             # or this, in place of the download's time and any extension
# points = { 2 = 8.5 }      # a lesson's points, by its number, before any late penalty
# total = 17                # the final mark, whatever else is said
# note = "Marked by hand."  # the student sees this
# accept_draft = true       # marks work that Moodle has only as a draft
# for_team = true           # of a team's several submissions, this student's counts
)";

constexpr int most_adjusted_days = 1000;

Adjustment adjustment_from(const toml::node& node, const Assignment& assignment) {
  if (!node.is_table()) throw Error("a student needs a table, such as [student.\"4821\"]");
  const Table table(
      &node, "student",
      {"extension_days", "days_late", "points", "total", "note", "accept_draft", "for_team"});
  Adjustment adjustment{.days_late = number_within(table, "days_late", 0, most_adjusted_days),
                        .total = number_within(table, "total", 0.0, assignment.max_points()),
                        .note = table.optional<std::string>("note").value_or(""),
                        .accept_draft = table.optional<bool>("accept_draft").value_or(false),
                        .for_team = table.optional<bool>("for_team").value_or(false)};
  if (const auto days = number_within<double>(table, "extension_days", 0, most_adjusted_days))
    adjustment.extension = std::chrono::round<std::chrono::seconds>(*days * std::chrono::hours(24));
  const toml::node* given = table.entries().get("points");
  if (given == nullptr) return adjustment;
  on_line_of(*given, [&] {
    if (!given->is_table())
      throw Error("write 'points' by lesson, like {{ 2 = 8.5 }}, or give a 'total'");
  });
  const Table points(given, "points", {});
  const Course assigned{{}, assignment.lessons};
  for (const auto& entry : points.entries()) {
    on_line_of(entry.second, [&] {
      const std::string& lesson = assigned.lesson(std::string(entry.first.str())).name;
      const double most = total(assignment.terms.at(lesson).points);
      const auto value = number_within(points, entry.first.str(), 0.0, most);
      if (!adjustment.points.emplace(lesson, value.value_or(0)).second)
        throw Error("{} is given twice", lesson);
    });
  }
  return adjustment;
}

Adjustments adjustments_from(const toml::table& document, const Assignment& assignment,
                             const std::vector<Submission>& everyone) {
  const Table top(&document, "the top", {"format", "student"});
  if (top.optional<int>("format").value_or(adjustments_format) != adjustments_format)
    throw Error("this warplab reads format = {} only", adjustments_format);
  Adjustments adjustments;
  const toml::node* tables = document.get("student");
  if (tables == nullptr) return adjustments;
  const Table students = on_line_of(*tables, [&] { return Table(tables, "student.\"ID\"", {}); });
  for (const auto& entry : students.entries()) {
    on_line_of(entry.second, [&] {
      const Submission& student = student_called(everyone, std::string(entry.first.str()));
      if (!adjustments.emplace(student.file_name, adjustment_from(entry.second, assignment)).second)
        throw Error("the student {} has two tables", student.id);
    });
  }
  return adjustments;
}

}  // namespace

void offer_adjustments(const std::filesystem::path& file) {
  if (!std::filesystem::exists(std::filesystem::symlink_status(file)))
    write_file(file, adjustments_template);
}

Adjustments read_adjustments(const std::filesystem::path& file, const Assignment& assignment,
                             const std::vector<Submission>& students) {
  return from_toml_file(file, [&](const toml::table& table) {
    return adjustments_from(table, assignment, students);
  });
}

const Submission& student_called(const std::vector<Submission>& students, const std::string& word) {
  std::vector<const Submission*> found;
  for (const Submission& student : students) {
    if (student.id == word) return student;
    if (student.name == word || std::ranges::count(student.other_ids, word) != 0)
      found.push_back(&student);
  }
  if (found.size() == 1) return *found.front();
  throw Error(
      "{} '{}' in the class. Use an id from marks.csv, such as '{}'{}",
      found.empty() ? "there is no student" : "more than one student is", word,
      (found.empty() ? students.at(0) : *found.front()).id,
      found.empty() ? ". Someone who handed in nothing is known from --gradebook or --roster" : "");
}

}  // namespace warplab
