#include "process/host_lines.hpp"

#include <fmt/core.h>

#include <climits>
#include <map>
#include <regex>

#include "model/generated.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

/// The innermost line of the user's. Failing that, the outermost generated file, with no line.
SourceLine ask_addr2line(const CallStack& stack, const Program& program, Sandbox sandbox) {
  const ScratchFolder folder;
  Command command{{toolchain().addr2line, "--inlines", "--exe", program.executable}, folder.path()};
  // A return address is just past its call, which may be the end of the line.
  for (const Address address : stack)
    command.arguments.push_back(fmt::format("{:#x}", address - 1));
  command = confined(command, sandbox, Confinement::tool, {program.executable});
  static const std::regex place(R"((.*):([1-9]\d{0,8})( \(.*)?)");
  SourceLine generated;
  for (const std::string& line : split(run(command, std::chrono::seconds(60)).output, '\n')) {
    std::smatch match;
    if (line.size() > PATH_MAX) continue;  // A `#line` can name anything, and regex recurses.
    if (!std::regex_match(line, match, place)) continue;
    if (program.is_own(match[1]))
      return {std::filesystem::path(match[1]).lexically_normal(), std::stoi(match[2])};
    if (is_generated(match.str(1))) generated.file = match[1];
  }
  return generated;
}

/// An answer that fails at one size tends to fail at all, from the same call.
SourceLine own_line(const CallStack& stack, const Program& program, Sandbox sandbox) {
  if (stack.empty()) return {};
  thread_local std::map<std::pair<std::string, CallStack>, SourceLine> known;
  const auto [entry, fresh] = known.try_emplace({program.executable, stack});
  if (fresh) entry->second = ask_addr2line(stack, program, sandbox);
  return entry->second;
}

void fill_placeholders(std::string& message, const Program& program, Sandbox sandbox) {
  static const std::regex placeholder(R"(@((?:\d{1,18},?){0,64})@)");
  for (std::smatch match; std::regex_search(message, match, placeholder);) {
    CallStack stack;
    for (const std::string& address : split(match[1].str(), ',')) {
      if (!address.empty() && address.size() <= 18) stack.push_back(std::stoull(address));
    }
    message.replace(match.position(), match.length(),
                    std::to_string(own_line(stack, program, sandbox).line));
  }
}

}  // namespace

void look_up_host_lines(std::vector<Finding>& findings, const Program& program, Sandbox sandbox) {
  std::vector<Finding> merged;
  for (Finding& finding : findings) {
    if (const SourceLine line = own_line(finding.stack, program, sandbox); !line.file.empty())
      finding.where = line;
    if (const SourceLine line = own_line(finding.other_stack, program, sandbox); !line.file.empty())
      finding.other = line;
    finding.stack.clear();
    finding.other_stack.clear();
    fill_placeholders(finding.message, program, sandbox);
    add_finding(merged, std::move(finding));
  }
  findings = std::move(merged);
}

void look_up_host_lines(std::vector<LineCost>& lines, const Program& program, Sandbox sandbox) {
  for (LineCost& line : lines) fill_placeholders(line.array, program, sandbox);
}

}  // namespace warplab
