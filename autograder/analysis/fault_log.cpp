#include "analysis/fault_log.hpp"

#include <algorithm>
#include <functional>

namespace warplab {
namespace {

/// A read finds nothing written if the write went astray or never ran, and a pointer is null if
/// the simulator had no room for its array.
bool explains(const Finding& earlier, const Finding& later) {
  if (earlier.advice) return false;
  if (later.kind == Kind::out_of_bounds) return earlier.kind == Kind::limit;
  return later.kind == Kind::uninitialized &&
         (earlier.kind == Kind::out_of_bounds || earlier.kind == Kind::misaligned ||
          earlier.kind == Kind::launch || earlier.kind == Kind::limit);
}

bool is_in(const sim::Kernel& kernel, const sim::Op* op) {
  return !std::less{}(op, &kernel.ops.front()) && !std::less{}(&kernel.ops.back(), op);
}

}  // namespace

bool FaultLog::is_early_read(const Key& key) const {
  const auto [kind, op, other] = key;
  return kind == Kind::race && (unwritten_reads_.contains(op) || unwritten_reads_.contains(other));
}

bool FaultLog::follows_derailment(const Key& key, std::size_t position, bool any_early_read) const {
  const Kind kind = std::get<Kind>(key);
  return std::ranges::any_of(derailments_, [&](const auto& derailment) {
    const auto [kernel, cause] = derailment.first;
    if (position < derailment.second || !is_in(*kernel, std::get<1>(key))) return false;
    if (cause == Kind::barrier) return kind != Kind::out_of_bounds && kind != Kind::misaligned;
    // A race or a skipped barrier may be why the garbage was read.
    if (kind == Kind::barrier) return !any_early_read;
    return kind != Kind::uninitialized && !is_early_read(key);
  });
}

/// An index that runs off the last row of an array runs into the next row everywhere else.
bool FaultLog::is_on_line_of_stray_store(const Finding& race) const {
  return std::ranges::any_of(positions_, [&](const auto& entry) {
    const auto [kind, op, other] = entry.first;
    const SourceLine& line = findings_[entry.second].where;
    return kind == Kind::out_of_bounds && op->action != sim::Action::load &&
           (line == race.where || line == race.other);
  });
}

std::vector<Finding> FaultLog::findings() const {
  const bool any_early_read = std::ranges::any_of(
      positions_, [&](const auto& entry) { return is_early_read(entry.first); });
  std::vector<bool> effects(findings_.size());
  for (const auto& [key, position] : positions_) {
    const Finding& finding = findings_[position];
    effects[position] =
        follows_derailment(key, position, any_early_read) ||
        (finding.kind == Kind::uninitialized && any_early_read) ||
        (finding.kind == Kind::race && !is_early_read(key) && is_on_line_of_stray_store(finding));
  }
  std::vector<Finding> merged;
  for (auto finding = findings_.begin(); finding != findings_.end(); ++finding) {
    const auto is_cause = [&](const Finding& earlier) { return explains(earlier, *finding); };
    if (!effects[finding - findings_.begin()] && std::none_of(findings_.begin(), finding, is_cause))
      add_finding(merged, *finding);
  }
  for (const Finding& advice : advice_) {
    const auto says_more = [&](const Finding& fault) {
      return !fault.advice && (fault.where == advice.where || fault.other == advice.where);
    };
    if (std::ranges::none_of(merged, says_more)) add_finding(merged, advice);
  }
  return merged;
}

}  // namespace warplab
