#pragma once

#include <array>
#include <deque>
#include <map>
#include <vector>

#include "analysis/fault_log.hpp"
#include "analysis/races/access_history.hpp"
#include "analysis/races/atomic_idioms.hpp"
#include "analysis/races/fellow_stores.hpp"
#include "analysis/races/happens_before.hpp"

namespace warplab {

/// Reports two accesses to one byte, one of them a write, that nothing orders.
///
/// Atomic, relaxed and global volatile accesses do not race with each other. Two threads that
/// store the same value are no fault, and nor is an AtomicIdiom.
class Races : public sim::Observer {
 public:
  /// `order` must see each event before this does.
  Races(HappensBefore& order, FaultLog& log) : order_(order), log_(log) {}

  void on_launch(const sim::Grid& grid) override;
  void on_block_start(sim::Block& block) override;
  void on_access(const sim::Access& access) override;
  void on_barrier(sim::Block& block, const sim::Barrier& barrier) override;
  void on_release(const sim::Region& region) override { global_.drop(region); }

 private:
  AccessHistory::Record stamp(AccessHistory& history, const sim::Access& access);

  HappensBefore& order_;
  FaultLog& log_;
  std::map<const sim::Kernel*, std::vector<AtomicIdiom>> idioms_by_kernel_;
  const AtomicIdiom* idioms_ = nullptr;  // Of the running kernel, by op.
  AccessHistory global_;
  std::deque<AccessHistory> shared_;                  // By block slot.
  std::vector<std::array<FellowStores, 2>> fellows_;  // By block slot: global, then shared.

  // By warp slot: stamps that a loop can use again, until the warp next synchronises.
  std::vector<std::array<AccessHistory::Record, 64>> recent_;
};

}  // namespace warplab
