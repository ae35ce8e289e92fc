#include "cli/check/guidance.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cli/common/choices.hpp"
#include "course/parts.hpp"
#include "report/columns.hpp"
#include "report/forecast_text.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {
namespace {

/// What goes under a lesson's standing: its measured share, or else its forecast.
std::string speed_lines(const Progress& progress, const Lesson& lesson, Style style) {
  constexpr std::size_t indent = 6;
  if (const SpeedSeries* timed = measured_now(progress, lesson)) {
    return wrapped(
        fmt::format("measured: {:.2f} on the {}", timed->latest.share, short_gpu(timed->gpu)),
        indent);
  }
  const std::optional<Forecast> forecast = forecast_now(progress, lesson);
  if (!forecast) return {};
  const Forecast::Verdict verdict = forecast->verdict();
  std::string text = wrapped(share_text(*forecast), indent + 15,
                             padded_to(fmt::format("{:{}}forecast {}", "", indent,
                                                   style.paint(tone_of(verdict), name(verdict))),
                                       indent + 15));
  if (verdict == Forecast::Verdict::pass || progress.lessons.at(lesson.name).skipped) return text;
  const bool has_line = forecast->where.line != 0 && forecast->where.file == lesson.exercise();
  return text + wrapped((has_line ? fmt::format("Line {}: ", forecast->where.line) : "") +
                            forecast->reason,
                        indent);
}

/// A lesson's title and its standing, with its points, or before it is started with its needs.
std::string standing_lines(const Course& course, const Progress& progress, const Lesson& lesson,
                           Style style) {
  constexpr std::size_t indent = 4;
  constexpr std::size_t title_columns = 40;
  constexpr std::size_t standing_columns = 24;
  constexpr std::array texts{"not started", "not checked", "not passed", "passes, waits for a GPU",
                             "done"};
  constexpr std::array tones{Tone::faint, Tone::doubtful, Tone::bad, Tone::good, Tone::good};
  const Standing standing = progress.standing(lesson);
  const auto index = static_cast<std::size_t>(standing);
  std::string words = style.paint(tones.at(index), texts.at(index));
  if (progress.is_held_by_forecast(lesson)) {
    words = style.paint(Tone::doubtful, "open, forecast too slow");
  } else if (standing == Standing::waits_for_gpu && progress.lessons.at(lesson.name).skipped) {
    words = style.paint(Tone::doubtful, "skipped");
  }
  std::vector<std::string> beside;
  if (standing >= Standing::not_passed) {
    beside = {fmt::format("{}{:>3.3g} points", padded_to(words, standing_columns),
                          points_now(progress, lesson))};
  } else {
    const std::vector<int> unmet = unmet_needs(course, progress, lesson);
    beside = broken_lines(words + ", " +
                              (unmet.empty() ? style.paint(Tone::strong, "open now")
                                             : fmt::format("needs {}", fmt::join(unmet, ", "))),
                          terminal_columns - indent - title_columns - 1);
  }
  std::vector<std::string> lines = broken_lines(printable(lesson.title), title_columns);
  lines.resize(std::max(lines.size(), beside.size()));
  for (std::size_t at = 0; at < beside.size(); ++at)
    lines[at] = padded_to(lines[at], title_columns + 1) + beside[at];
  return hanging(lines, fmt::format("{:2}  ", lesson.number), std::string(indent, ' '));
}

}  // namespace

const Lesson& named_or_current(const Course& course, const std::string& word) {
  return word.empty() ? current_lesson(course) : course.lesson(word);
}

bool needs_check(const Progress& progress, const Lesson& lesson, bool can_time) {
  return can_time ? progress.standing(lesson) < Standing::done : !progress.finished(lesson);
}

bool skip_if_slow(const Course& course, const Lesson& lesson) {
  if (!read_progress(course.root).is_held_by_forecast(lesson)) return false;
  update_progress(course.root,
                  [&](Progress& progress) { progress.lessons[lesson.name].skipped = true; });
  return true;
}

std::optional<Forecast> forecast_now(const Progress& progress, const Lesson& lesson) {
  if (progress.standing(lesson) < Standing::not_passed) return std::nullopt;
  return progress.lessons.at(lesson.name).forecast;
}

const SpeedSeries* measured_now(const Progress& progress, const Lesson& lesson) {
  if (progress.standing(lesson) < Standing::not_passed) return nullptr;
  const LessonProgress& own = progress.lessons.at(lesson.name);
  const auto found = std::ranges::find_if(own.speeds, [&](const SpeedSeries& series) {
    return own.timed && series.measured && series.latest.fingerprint == own.fingerprint;
  });
  return found == own.speeds.end() ? nullptr : &*found;
}

double points_now(const Progress& progress, const Lesson& lesson) {
  return progress.standing(lesson) < Standing::not_passed ? 0
                                                          : progress.lessons.at(lesson.name).points;
}

void print_standings(const Course& course, const Progress& progress) {
  const Style style = Style::of(stdout);
  const char* gap = "";
  for (const CoursePart& part : parts_of(course)) {
    if (!part.title.empty()) {
      fmt::print("{}", std::exchange(gap, "\n"));
      for (const std::string& line : broken_lines(printable(part.title), terminal_columns))
        fmt::print("{}\n", style.paint(Tone::strong, line));
    }
    for (const Lesson* lesson : part.lessons) {
      fmt::print("{}{}", standing_lines(course, progress, *lesson, style),
                 speed_lines(progress, *lesson, style));
    }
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
