#include "explain/explanation_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "model/text.hpp"
#include "report/finding_text.hpp"
#include "report/lane_picture.hpp"
#include "report/profile_text.hpp"

namespace warplab {
namespace {

constexpr std::size_t most_findings = 10;
constexpr std::size_t most_lines = 12;

std::string section(const Explanation& explanation, bool advice, Style style) {
  std::string text;
  std::size_t count = 0;
  for (const Finding& finding : explanation.findings) {
    if (finding.advice == advice && ++count <= most_findings)
      text += '\n' + finding_text(finding, style);
  }
  if (count > most_findings)
    text +=
        fmt::format("\n  ... and {} more, which --json and --html list.\n", count - most_findings);
  return text;
}

std::string table_place(const SourceLine& place) {
  constexpr std::size_t room = 16;
  std::string text = place_text({std::filesystem::path(place.file).filename(), place.line});
  if (text.size() <= room) return text;
  std::size_t start = text.size() - room + 3;
  while ((text[start] & 0xc0) == 0x80) ++start;  // Not inside a UTF-8 character.
  return "..." + text.substr(start);
}

/// An allocation has only its line here.
std::string table_array(const std::string& array) {
  constexpr std::size_t room = 10;
  if (const std::size_t line = array.rfind(" line "); line != std::string::npos)
    return '(' + array.substr(line + 1) + ')';
  return array.size() <= room ? array : array.substr(0, room - 3) + "...";
}

}  // namespace

std::string cost_table(std::vector<LineCost> lines, std::size_t most, Style style) {
  std::ranges::stable_sort(lines, std::greater{},
                           [](const LineCost& line) { return line.traffic.cost; });
  constexpr std::string_view layout = "  {:16} {:13} {:10} {:>11} {:>7} {:>5} {}";
  std::string text = style.paint(Tone::faint, fmt::format(layout, "line", "access", "array",
                                                          "requests", "cost", "ideal", "unit")) +
                     '\n';
  for (std::size_t at = 0; at < std::min(lines.size(), most); ++at) {
    const LineCost& line = lines[at];
    const auto each = [&](std::uint64_t sum) {
      return static_cast<double>(sum) / static_cast<double>(line.traffic.requests);
    };
    text +=
        fmt::format(layout, table_place(line.where),
                    fmt::format("{} {}", name(line.space), name(line.operation)),
                    table_array(line.array), grouped(line.traffic.requests),
                    fmt::format("{}{:.1f}", line.upper_bound ? "<= " : "", each(line.traffic.cost)),
                    fmt::format("{:.1f}", each(line.traffic.ideal)),
                    fmt::format("{}s", cost_unit(line.space))) +
        '\n';
    if (line.retries) text += fmt::format("  {:16} {}\n", "", retries_text(line));
  }
  if (lines.size() > most) text += fmt::format("  ... and {} cheaper ones.\n", lines.size() - most);
  return text;
}

std::string explanation_text(const Explanation& explanation, Style style) {
  if (explanation.exit_code == never_ran)
    return "The program does not build.\n" + section(explanation, false, style);
  std::string text = style.paint(Tone::faint, fmt::format("-- the program ended with status {} --",
                                                          explanation.exit_code)) +
                     '\n';
  for (const std::string& note : explanation.notes) text += wrapped(note, 0);
  const std::string faults = section(explanation, false, style);
  text += '\n' + (faults.empty() ? style.paint(Tone::good, "No faults.") + '\n'
                                 : style.paint(Tone::strong, "Faults") + '\n' + faults);
  text += profile_text(explanation, style);
  if (explanation.lines.empty()) return text;

  text += '\n' + style.paint(Tone::strong, "The costliest lines") + "\n\n" +
          cost_table(explanation.lines, most_lines, style);
  const std::string advice = section(explanation, true, style);
  if (!advice.empty()) return text + advice;
  const LineCost& top = *std::ranges::max_element(
      explanation.lines, {}, [](const LineCost& line) { return line.traffic.cost; });
  return text + fmt::format("\n  {}\n", style.paint(Tone::strong, place_text(top.where))) +
         lane_picture(top.worst, 4);
}

}  // namespace warplab
