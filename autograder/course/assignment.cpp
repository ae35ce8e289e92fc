#include "course/assignment.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <set>

#include "model/error.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

/// The names of the lessons that one item of a list stands for: "7", "07-transpose" or "7-9".
std::vector<std::string> lessons_in_item(const Course& course, const std::string& item) {
  // A number must not skip a broken lesson, nor stand for the one that it clashes with.
  if (std::regex_match(item, std::regex(R"(\d{1,4})")))
    course.refuse_broken(std::stoi(item), std::stoi(item));
  std::smatch ends;
  if (!std::regex_match(item, ends, std::regex(R"((\d{1,4}) *- *(\d{1,4}))")))
    return {course.lesson(item).name};
  const int first = std::stoi(ends[1]);
  const int last = std::stoi(ends[2]);
  if (first > last) throw Error("the lessons {} run backwards: write {}-{}", item, last, first);
  course.refuse_broken(first, last);
  // A course may skip numbers, but an end that it lacks is more likely a slip.
  std::vector<std::string> names{course.lesson(std::to_string(first)).name,
                                 course.lesson(std::to_string(last)).name};
  for (const Lesson& lesson : course.lessons) {
    if (first < lesson.number && lesson.number < last) names.push_back(lesson.name);
  }
  return names;
}

}  // namespace

double Assignment::max_points() const {
  double sum = lesson_points();
  for (const auto& part : parts) sum += part.second;
  return sum;
}

double Assignment::lesson_points() const {
  double sum = 0;
  for (const auto& entry : terms) sum += total(entry.second.points);
  return sum;
}

bool Assignment::accepts_nvcc(std::string_view version) const {
  return nvcc.empty() || version == nvcc || version.starts_with(nvcc + '.');
}

Assignment plain_assignment(const Course& course, const std::string& list) {
  std::set<std::string> names;
  if (!list.empty()) {
    for (const std::string& item : split(list, ',')) {
      for (const std::string& name : lessons_in_item(course, std::string(trimmed(item))))
        names.insert(name);
    }
  }
  Assignment assignment;
  std::vector<int> numbers;
  for (const Lesson& lesson : course.lessons) {
    if (!list.empty() && !names.contains(lesson.name)) continue;
    assignment.lessons.push_back(lesson);
    assignment.terms[lesson.name] = {};
    numbers.push_back(lesson.number);
  }
  assignment.title =
      fmt::format("Lesson{} {}", numbers.size() == 1 ? "" : "s", fmt::join(numbers, ", "));
  return assignment;
}

Assignment own_assignment(const Course& course) {
  const std::filesystem::path file = course.root / assignment_file_name;
  return std::filesystem::exists(file) ? read_assignment(file, course) : plain_assignment(course);
}

std::string time_text(const TimeZone& zone, std::chrono::sys_seconds instant) {
  const std::chrono::minutes offset = zone.offset;
  const std::string from_utc =
      offset.count() == 0 ? ""
                          : fmt::format("{}{:%H:%M}", offset.count() < 0 ? '-' : '+', abs(offset));
  return fmt::format("{:%Y-%m-%d at %H:%M} (UTC{})",
                     fmt::gmtime((instant + offset).time_since_epoch().count()), from_utc);
}

int days_late(const Assignment& assignment, std::chrono::sys_seconds submitted,
              std::chrono::seconds extension) {
  if (!assignment.due) return 0;
  const std::chrono::seconds past = submitted - (*assignment.due + extension);
  if (past <= assignment.late.grace) return 0;
  return static_cast<int>(std::chrono::ceil<std::chrono::days>(past).count());
}

double share_kept(const LatePolicy& late, int days) {
  if (late.most_days && days > *late.most_days) return 0;
  return std::max(0.0, (100 - days * late.percent_per_day) / 100);
}

}  // namespace warplab
