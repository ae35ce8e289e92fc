#pragma once

#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "model/finding.hpp"
#include "simulator/kernel.hpp"

namespace warplab {

/// Collects faults. One that a million threads share is described once, and counted.
class FaultLog {
 public:
  /// `describe` makes the finding, and is called only the first time for these ops.
  template <typename Describe>
  void report(Kind kind, const sim::Op* op, const sim::Op* other, int count, Describe describe) {
    const auto [entry, fresh] = positions_.try_emplace({kind, op, other}, findings_.size());
    if (fresh) findings_.emplace_back(describe()).count = 0;
    findings_[entry->second].count += count;
  }

  /// If the finding on these ops is of a race within a warp, `describe` gives one for its place.
  template <typename Describe>
  void widen(const sim::Op* op, const sim::Op* other, Describe describe) {
    Finding& known = findings_[positions_.at({Kind::race, op, other})];
    if (!known.within_warp) return;
    const auto count = known.count;
    (known = describe()).count = count;
  }

  /// As report(), for advice, which hides no fault and does not count in size().
  template <typename Describe>
  void advise(Kind kind, const sim::Op* op, const sim::Op* other, Describe describe) {
    const auto [entry, fresh] = advice_positions_.try_emplace({kind, op, other}, advice_.size());
    if (fresh) {
      advice_.emplace_back(describe()).advice = true;
    } else {
      ++advice_[entry->second].count;
    }
  }

  void add(Finding finding) { add_finding(findings_, std::move(finding)); }

  /// The fault just reported has put the kernel off its course: its threads are out of step
  /// (`barrier`), or follow garbage (`uninitialized`). Its later faults may only be effects.
  void derail(const sim::Kernel& kernel, Kind cause) {
    derailments_.try_emplace({&kernel, cause}, findings_.size());
  }

  /// A load has found nothing written. If it is also in a race, it only came too early.
  void note_unwritten_read(const sim::Op& op) { unwritten_reads_.insert(&op); }

  /// Grows with each new fault.
  [[nodiscard]] std::size_t size() const { return findings_.size(); }

  /// One finding for each kind and place, without those that only follow from another.
  [[nodiscard]] std::vector<Finding> findings() const;

 private:
  using Key = std::tuple<Kind, const sim::Op*, const sim::Op*>;

  [[nodiscard]] bool is_early_read(const Key& key) const;
  [[nodiscard]] bool follows_derailment(const Key& key, std::size_t position,
                                        bool any_early_read) const;
  [[nodiscard]] bool is_on_line_of_stray_store(const Finding& race) const;

  std::map<Key, std::size_t> positions_;
  std::vector<Finding> findings_;
  std::map<Key, std::size_t> advice_positions_;
  std::vector<Finding> advice_;
  std::map<std::pair<const sim::Kernel*, Kind>, std::size_t> derailments_;  // From which finding.
  std::set<const sim::Op*> unwritten_reads_;
};

}  // namespace warplab
