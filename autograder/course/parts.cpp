#include "course/parts.hpp"
#include "model/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace warplab {

std::vector<CoursePart> parts_of(const Course& course) {
  const bool has_parts = std::ranges::any_of(
      course.lessons, [](const Lesson& lesson) { return !lesson.part.empty(); });
  std::vector<CoursePart> parts;
  for (const Lesson& lesson : course.lessons) {
    const std::string title = has_parts && lesson.part.empty() ? "More lessons" : lesson.part;
    if (parts.empty() || parts.back().title != title) parts.push_back({title, {}});
    parts.back().lessons.push_back(&lesson);
  }
  return parts;
}

std::vector<int> needs_of(const Course& course, const Lesson& lesson) {
  std::vector<int> numbers;
  for (const Lesson& other : course.lessons) {
    if (other.number < lesson.number && std::ranges::count(lesson.needs, other.number) != 0)
      numbers.push_back(other.number);
  }
  return numbers;
}

std::vector<int> way_to(const Course& course, const Lesson& lesson) {
  std::set<int> way;
  for (const Lesson& other : std::views::reverse(course.lessons)) {
    if (other.number != lesson.number && !way.contains(other.number)) continue;
    for (const int number : needs_of(course, other)) way.insert(number);
  }
  return {way.begin(), way.end()};
}

std::vector<int> unfinished_of(const Course& course, const Progress& progress,
                               std::vector<int> numbers) {
  std::erase_if(numbers, [&](int number) {
    return progress.finished(course.lesson(std::to_string(number)));
  });
  return numbers;
}

std::vector<int> unmet_needs(const Course& course, const Progress& progress, const Lesson& lesson) {
  return unfinished_of(course, progress, needs_of(course, lesson));
}

std::string lessons_text(const std::vector<int>& numbers) {
  std::vector<std::string> words;
  words.reserve(numbers.size());
  for (const int number : numbers) words.push_back(std::to_string(number));
  return (numbers.size() == 1 ? "lesson " : "lessons ") + listed(words);
}

}  // namespace warplab
