#include "reading/code_lines.hpp"

#include <algorithm>

#include "model/text.hpp"
#include "report/columns.hpp"

namespace warplab {
namespace {

constexpr std::size_t code_indent = 2;
constexpr std::size_t continuation_indent = 4;

/// Code reads best if it is broken at its loosest joint, as long as that is not near its start.
std::size_t length_to_break_at(std::string_view code) {
  for (const std::string_view joint : {"; ", " = ", ", ", " && ", " || ", ") "}) {
    const std::size_t at = (std::string(code) + ' ').rfind(joint);
    if (at != std::string::npos && at >= code.size() / 3) return at + joint.size() - 1;
  }
  return code.size();
}

void add_broken(std::vector<std::string>& lines, std::string_view text, const std::string& lead,
                const std::string& hang, std::size_t width) {
  std::string first = broken_lines(text, width - lead.size()).front();
  if (first.size() < text.size() && !lead.ends_with("// ")) first.resize(length_to_break_at(first));
  lines.push_back(lead + first);
  const std::string_view rest = trimmed(text.substr(first.size()));
  if (rest.empty()) return;
  for (const std::string& part : broken_lines(rest, width - hang.size()))
    lines.push_back(hang + part);
}

std::vector<std::string> narrowed_code(const std::vector<std::string>& source, std::size_t width) {
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < source.size(); ++at) {
    const std::string& line = source[at];
    if (columns_of(line) <= width) {
      lines.push_back(line);
      continue;
    }
    const std::string margin(std::min(line.find_first_not_of(' '), width / 2), ' ');
    const std::string marks = margin + "// ";
    const std::size_t slashes = (' ' + line).find(" // ");
    const std::string code(trimmed(line.substr(0, slashes)));
    if (slashes != std::string::npos) {
      std::string comment = line.substr(slashes + 3);
      while (code.empty() && at + 1 < source.size() && source[at + 1].starts_with(marks))
        comment += ' ' + source[++at].substr(marks.size());
      add_broken(lines, comment, marks, marks, width);
    }
    if (!code.empty())
      add_broken(lines, code, margin, margin + std::string(continuation_indent, ' '), width);
  }
  return lines;
}

}  // namespace

std::vector<std::string> code_lines(std::string_view code, std::size_t width) {
  if (code.ends_with('\n')) code.remove_suffix(1);
  std::vector<std::string> lines = split(code, '\n');
  std::size_t widest = 0;
  for (const std::string& line : lines) widest = std::max(widest, columns_of(line));
  // A drawing that only just fits gives up its indent, not its shape.
  const std::size_t indent = widest > width ? code_indent : std::min(code_indent, width - widest);
  lines = narrowed_code(lines, width - indent);
  for (std::string& line : lines) line.insert(0, indent, ' ');
  return lines;
}

}  // namespace warplab
