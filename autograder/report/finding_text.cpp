#include "report/finding_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "model/text.hpp"
#include "report/columns.hpp"
#include "report/lane_picture.hpp"
#include "report/wrong_picture.hpp"

namespace warplab {
namespace {

constexpr std::size_t finding_indent = 4;

}  // namespace

std::string quoted_line(const SourceLine& place) {
  constexpr std::size_t longest = 200;
  std::string text = cut_lines(source_text(place), longest).front();
  if (text.empty()) return {};
  std::ranges::replace(text, '\t', ' ');
  const std::string lead = fmt::format("{:{}} | ", place.line, finding_indent + 3);
  return hanging(broken_lines(text, terminal_columns - lead.size()), lead,
                 fmt::format("{:>{}}", "| ", lead.size()));
}

std::string finding_sentence(const Finding& finding) {
  std::string sentence = finding.message.ends_with('.') ? finding.message : finding.message + '.';
  if (finding.kind != Kind::compile_error)
    sentence[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(sentence[0])));
  if (finding.count > 1 && is_fault(finding.kind))
    sentence += fmt::format(" This happened {} times.", grouped(finding.count));
  return sentence;
}

std::string finding_text(const Finding& finding, Style style) {
  const std::string title =
      fmt::format("{}{}", name(finding.kind), finding.advice ? " (advice)" : "");
  std::string text =
      fmt::format("  {}  {}\n", style.paint(finding.advice ? Tone::doubtful : Tone::bad, title),
                  style.paint(Tone::strong, place_text(finding.where)));
  if (finding.other.line == 0 || finding.other == finding.where) {
    text += quoted_line(finding.where);
  } else {
    text += quoted_line(std::min(finding.where, finding.other)) +
            quoted_line(std::max(finding.where, finding.other));
  }
  text += wrapped(finding_sentence(finding), finding_indent);
  if (!finding.detail.empty()) text += '\n' + indented(finding.detail, finding_indent + 2) + '\n';
  if (finding.map)
    text +=
        (finding.detail.empty() ? "\n" : "") + wrong_picture(*finding.map, finding_indent) + '\n';
  if (finding.example) text += '\n' + lane_picture(*finding.example, finding_indent) + '\n';
  if (!finding.suggestion.empty()) text += wrapped(finding.suggestion, finding_indent);
  return text;
}

}  // namespace warplab
