#include "packaging/assignment_page.hpp"

#include <fmt/ranges.h>

#include <regex>

#include "model/technique.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

std::string further_terms(const Terms& terms) {
  std::vector<std::string> parts;
  parts.reserve(terms.required.size() + terms.forbidden.size() + 1);
  for (const std::string& technique : terms.required)
    parts.push_back(fmt::format("use {}", description(technique_named(technique))));
  for (const std::string& technique : terms.forbidden)
    parts.push_back(fmt::format("no {}", description(technique_named(technique))));
  if (terms.threshold) parts.push_back(fmt::format("reach a share of {:.2f}", *terms.threshold));
  if (!terms.hints) parts.emplace_back("no hints are given");
  if (const auto& ratio = terms.threshold_of_reference)
    parts.push_back(fmt::format("the threshold is {:g} of the reference solution's share", *ratio));
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string late_terms(const LatePolicy& late) {
  std::string text;
  if (late.grace.count() > 0) {
    text += fmt::format("- Work that is at most {} late counts as on time.\n",
                        counted(static_cast<double>(late.grace.count()), "minute"));
  }
  if (late.percent_per_day > 0) {
    text += fmt::format("- Late work loses {:g}% of its mark for each day that has begun.\n",
                        late.percent_per_day);
  }
  if (late.most_days == 0) return text + "- Late work gets no points.\n";
  if (late.most_days)
    text += fmt::format("- After {}, it gets no points.\n", counted(*late.most_days, "day"));
  return text;
}

}  // namespace

std::string markdown_text(std::string_view text) {
  const std::string line = std::regex_replace(std::string(text), std::regex(R"(\s+)"), " ");
  return std::regex_replace(line, std::regex(R"([\\`*_<>|&\[\]])"), R"(\$&)");
}

std::string terms_page(const Assignment& assignment) {
  std::string text =
      "| Lesson | Your file | Points | Besides the lesson's terms |\n|---|---|---|---|\n";
  for (const Lesson& lesson : assignment.lessons) {
    const Terms& terms = assignment.terms.at(lesson.name);
    text += fmt::format(
        "| [{0}. {1}](lessons/{2}/lesson.md) | `exercises/{2}.cu` | {3:g} | {4} |\n", lesson.number,
        markdown_text(lesson.title), lesson.name, total(terms.points), further_terms(terms));
  }
  text +=
      fmt::format("\n- The assignment is worth {}.\n", counted(assignment.max_points(), "point"));
  for (const auto& [part, points] : assignment.parts)
    text += fmt::format("- Of those, a person marks {:g} for: {}.\n", points, markdown_text(part));
  if (assignment.due) {
    text += fmt::format("- It is due on {}.\n", time_text(assignment.zone, *assignment.due)) +
            late_terms(assignment.late);
  }
  if (!assignment.gpu.empty()) {
    text += fmt::format(
        "- Bandwidth is timed on the {}. On another GPU, `check` gives your figure and no "
        "verdict.\n",
        markdown_text(assignment.gpu));
  }
  if (!assignment.nvcc.empty())
    text += fmt::format("- Answers are compiled with nvcc {}.\n", assignment.nvcc);
  return text;
}

}  // namespace warplab
