#include "report/check_text.hpp"

#include <fmt/core.h>

#include "model/text.hpp"
#include "report/finding_text.hpp"
#include "report/forecast_text.hpp"
#include "report/profile_text.hpp"

namespace warplab {
namespace {

constexpr std::size_t findings_for_each_check = 3;
constexpr std::size_t summary_column = 22;

std::string status_line(std::string_view label, std::string_view word, Tone tone,
                        std::string_view summary, Style style) {
  const std::string lead =
      fmt::format("{:10} {}{:{}}", label, style.paint(tone, word), "", 11 - word.size());
  return wrapped(summary, summary_column, lead);
}

std::string status_line(Check check, const CheckResult& result, Style style) {
  constexpr std::array tones{Tone::good, Tone::bad, Tone::doubtful, Tone::faint};
  return status_line(name(check), result.status == Status::fail ? "FAIL" : name(result.status),
                     tones.at(static_cast<std::size_t>(result.status)), result.summary, style);
}

std::string findings_text(const std::vector<Finding>& findings, Style style,
                          const ReadingFor& reading_for) {
  std::string text;
  for (std::size_t at = 0; at < std::min(findings.size(), findings_for_each_check); ++at) {
    text += '\n' + finding_text(findings[at], style);
    text += reading_for(findings[at]);
  }
  if (findings.size() > findings_for_each_check)
    text += fmt::format("\n  ... and {} more, which --json lists.\n",
                        findings.size() - findings_for_each_check);
  return findings.empty() ? text : text + '\n';
}

std::string forecast_line(const Forecast& forecast, Style style) {
  return status_line("forecast", name(forecast.verdict()), tone_of(forecast.verdict()),
                     forecast_summary(forecast), style);
}

std::string notes_text(const LessonResult& result, Style style) {
  constexpr std::string_view label = "Note: ";
  std::string text;
  for (const std::string& note : notes_of(result))
    text += wrapped(note, label.size(), style.paint(Tone::doubtful, label));
  return text;
}

}  // namespace

std::vector<std::string> notes_of(const LessonResult& result) {
  std::vector<std::string> notes = result.notes;
  if (result.quick)
    notes.emplace_back("--quick leaves out the large sizes, so a pass here does not count.");
  if (!result.only_size.empty())
    notes.emplace_back("--size runs one size, so a pass here does not count.");
  return notes;
}

std::string points_line(const LessonResult& result) {
  if (!result.only_size.empty())
    return fmt::format("No points for one size (--seed {})\n", result.seed);
  const Score& score = result.score;
  std::string text = fmt::format("{:g} of {:g} points", score.points, score.max_points);
  if (score.unmeasured_points > 0)
    text += fmt::format(", and {:g} not measured", score.unmeasured_points);
  return text + fmt::format(" (--seed {})\n", result.seed);
}

std::string check_text(const LessonResult& result, Style style, const ReadingFor& reading_for) {
  std::string text;
  for (const Check check : all_checks) {
    text += status_line(check, result[check], style) +
            findings_text(result[check].findings, style, reading_for);
  }
  if (shows_forecast(result)) text += forecast_line(*result.forecast, style);
  if (!text.ends_with("\n\n")) text += '\n';
  if (shows_limit(result)) {
    const Forecast& forecast = *result.forecast;
    text += limit_text(forecast.limit, forecast.where, forecast.reason, style) + '\n';
  }
  text += profile_text(result, style);
  if (!result.printed.empty()) {
    const std::size_t most_lines = result.only_size.empty() ? 12 : 64;
    const std::vector<std::string> lines = split(trimmed(result.printed), '\n');
    text += result.printed_at.empty()
                ? "Your code printed:\n"
                : fmt::format("With {}, your code printed:\n", result.printed_at);
    for (std::size_t at = 0; at < std::min(lines.size(), most_lines); ++at)
      text += indented(lines[at].substr(0, 200), 4);
    text += lines.size() > most_lines ? "    ...\n\n" : "\n";
  }
  return text + notes_text(result, style) + points_line(result);
}

std::string small_stage_text(const LessonResult& result, Style style) {
  std::string text;
  for (const Check check : {Check::correct, Check::safe, Check::efficient}) {
    const CheckResult& own = result[check];
    text += own.status == Status::pass
                ? status_line(name(check), "ok so far", Tone::doubtful, own.summary, style)
                : status_line(check, own, style);
    text += findings_text(own.findings, style, [](const Finding&) { return std::string(); });
  }
  return text;
}

}  // namespace warplab
