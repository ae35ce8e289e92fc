#pragma once

#include <array>
#include <memory>
#include <vector>

#include "analysis/races/copies_in_flight.hpp"
#include "analysis/races/discarded_loads.hpp"
#include "analysis/races/equal_stores.hpp"
#include "analysis/races/happens_before.hpp"
#include "analysis/races/shadow_memory.hpp"

namespace warplab {

/// Reports two accesses of a launch to one byte, one of them a write, that nothing orders.
///
/// Each access goes to request_check.hpp, which settles most from shadow memory alone. The rest go
/// to conflicts.hpp, which holds the rules, and race.hpp words what it finds.
class Races : public sim::Observer {
 public:
  /// `order` must see each event before this does.
  Races(RoleCache& cache, HappensBefore& order, FaultLog& log)
      : cache_(cache), order_(order), loads_(log) {}

  void on_launch(const sim::Grid& grid) override;
  void on_block_start(sim::Block& block) override;
  void on_access(const sim::Access& access) override;
  void on_copy_start(sim::Warp& warp, const sim::PendingCopy& copy) override;
  void on_barrier(sim::Block& block, const sim::Barrier& barrier) override;
  void on_step(sim::Warp& warp, const sim::Op& op, Mask lanes) override {
    loads_.step(warp, op, lanes);
  }
  void on_release(const sim::Region& region) override { global_.drop(region); }

 private:
  struct BlockState {
    ShadowMemory shared;
    EqualStores equal_shared_stores;
    EqualStores equal_global_stores;
    CopiesInFlight copies;
  };

  ShadowMemory::Record stamp(ShadowMemory& memory, const sim::Access& access);

  RoleCache& cache_;
  const KernelRoles* roles_ = nullptr;
  HappensBefore& order_;
  DiscardedLoads loads_;
  ShadowMemory global_;
  std::vector<std::unique_ptr<BlockState>> blocks_;  // By slot.
  sim::Access copy_store_;

  // By warp slot: stamps that a loop can use again, until the warp next synchronises.
  std::vector<std::array<ShadowMemory::Record, 64>> recent_;
};

}  // namespace warplab
