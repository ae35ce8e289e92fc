#include "cli/student/guidance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/common/choices.hpp"
#include "report/columns.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {

const Lesson& named_or_current(const Course& course, const std::string& word) {
  return word.empty() ? current_lesson(course) : course.lesson(word);
}

bool needs_check(const Progress& progress, const Lesson& lesson, bool can_time) {
  return progress.standing(lesson) < (can_time ? Standing::done : Standing::waits_for_gpu);
}

double points_now(const Progress& progress, const Lesson& lesson) {
  return progress.standing(lesson) < Standing::not_passed ? 0
                                                          : progress.lessons.at(lesson.name).points;
}

void print_standings(const Course& course, const Progress& progress) {
  constexpr std::size_t title_columns = 40;
  constexpr std::size_t standing_columns = 24;
  constexpr std::array texts{"not started", "not checked", "not passed", "passes, waits for a GPU",
                             "done"};
  constexpr std::array tones{Tone::faint, Tone::doubtful, Tone::bad, Tone::good, Tone::good};
  const Style style = Style::of(stdout);
  for (const Lesson& lesson : course.lessons) {
    const Standing standing = progress.standing(lesson);
    std::vector<std::string> lines = broken_lines(printable(lesson.title), title_columns);
    const auto index = static_cast<std::size_t>(standing);
    const std::string words = style.paint(tones.at(index), texts.at(index));
    lines.front() =
        padded_to(lines.front(), title_columns + 1) + padded_to(words, standing_columns);
    if (standing >= Standing::not_passed)
      lines.front() += fmt::format("{:>3.3g} points", points_now(progress, lesson));
    fmt::print("{}", hanging(lines, fmt::format("{:2}  ", lesson.number), "    "));
  }
}

void print_next_hint(const Course& course, const Lesson& lesson, std::string_view more) {
  const Assignment assignment = own_assignment(course);
  const auto terms = assignment.terms.find(lesson.name);
  if (lesson.hints.empty() || (terms != assignment.terms.end() && !terms->second.hints)) {
    fmt::print("This assignment gives no hints for lesson {}.\n", lesson.number);
    return;
  }
  const int total = static_cast<int>(lesson.hints.size());
  const int seen = std::min(read_progress(course.root).lessons[lesson.name].hints_seen + 1, total);
  for (int number = 1; number <= seen; ++number) {
    fmt::print("{}\n{}\n",
               Style::of(stdout).paint(Tone::strong, fmt::format("Lesson {}, hint {} of {}",
                                                                 lesson.number, number, total)),
               wrapped(lesson.hints[number - 1], 2));
  }
  if (seen < total) fmt::print("{}\n", more);
  update_progress(course.root, [&](Progress& progress) {
    int& noted = progress.lessons[lesson.name].hints_seen;
    noted = std::max(noted, seen);
  });
}

}  // namespace warplab::cli
