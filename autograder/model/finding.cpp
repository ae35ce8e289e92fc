#include "model/finding.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "model/error.hpp"

namespace warplab {
namespace {

constexpr std::array<std::string_view, 21> kind_names{
    "race",         "barrier",          "uninitialized", "out-of-bounds",
    "misaligned",   "launch",           "bank-conflict", "uncoalesced",
    "local-memory", "constant-scatter", "narrow-access", "few-bytes-in-flight",
    "technique",    "compile-error",    "wrong-output",  "forbidden-call",
    "crash",        "timeout",          "limit",         "too-slow",
    "unsupported"};

bool same_place(const Finding& a, const Finding& b) {
  if (a.kind != b.kind || a.advice != b.advice || a.stack != b.stack ||
      a.other_stack != b.other_stack)
    return false;
  if (a.where.line == 0 && a.stack.empty()) return a.message == b.message;
  return (a.where == b.where && a.other == b.other) || (a.where == b.other && a.other == b.where);
}

}  // namespace

std::string_view name(Kind kind) {
  return kind_names.at(static_cast<std::size_t>(kind));
}

Kind kind_named(std::string_view text) {
  const auto* found = std::ranges::find(kind_names, text);
  if (found == kind_names.end()) throw Error("'{}' is not a kind of finding", text);
  return static_cast<Kind>(found - kind_names.begin());
}

std::string line_placeholder(const CallStack& stack) {
  return fmt::format("@{}@", fmt::join(stack, ","));
}

void add_finding(std::vector<Finding>& findings, Finding finding) {
  const auto earlier = std::ranges::find_if(
      findings, [&](const Finding& other) { return same_place(other, finding); });
  if (earlier == findings.end()) {
    findings.push_back(std::move(finding));
    return;
  }
  if (earlier->within_warp && !finding.within_warp) std::swap(*earlier, finding);
  earlier->count += finding.count;
}

bool any_failure(const std::vector<Finding>& findings) {
  return std::ranges::any_of(findings, [](const Finding& finding) { return !finding.advice; });
}

Finding host_exit(CallStack stack) {
  return {.kind = Kind::crash,
          .message = "the host code ends the program, so the function never returns",
          .suggestion = "Use `return` to leave the function.",
          .stack = std::move(stack)};
}

}  // namespace warplab
