#pragma once

#include <array>
#include <optional>
#include <span>

#include "analysis/races/discarded_loads.hpp"
#include "analysis/races/equal_stores.hpp"
#include "analysis/races/happens_before.hpp"
#include "analysis/races/shadow_memory.hpp"

namespace warplab {

inline bool is_engine_load(const sim::Op& op) {
  return op.memory.by_engine() && op.action == sim::Action::load;
}

/// One warp's access to one region, and all that it is checked against.
struct RaceQuery {
  const sim::Access& access;
  const sim::Region& region;
  ShadowMemory::Record stamp;  ///< The record of its lane 0.
  const KernelRoles& roles;
  ShadowMemory& memory;
  EqualStores& equal_stores;
  HappensBefore& order;
  DiscardedLoads& loads;
};

/// Records that an access conflicts with, unless something orders or excuses them.
struct Rival {
  const ShadowMemory::Layer* layer;
  const ShadowMemory::Record* records;
  int shift;  ///< From bytes to cells.
  int slot;
};

/// Decides whether a request's lanes race with the records that they meet. This is the slow path,
/// and holds the rules.
class Conflicts {
 public:
  /// A copy that is only `starting` has no values yet.
  Conflicts(const RaceQuery& query, bool starting)
      : query_(query), access_(query.access), warp_(*access_.warp), starting_(starting) {}

  /// Reports the races of one lane, and gives its record.
  ShadowMemory::Record check(std::span<const Rival> rivals, int lane);

 private:
  /// One record that the lane meets.
  struct Encounter {
    const Rival& rival;
    std::uint64_t cell;
    ShadowMemory::Record record;
    Race::Side other;
    int lane;
    int thread;  // The lane that makes its access.
  };

  [[nodiscard]] const sim::Op& op_of(ShadowMemory::Record record) const;
  [[nodiscard]] std::optional<Race::Cause> cause_of_race(const Encounter& met) const;
  [[nodiscard]] bool lacks_proxy_fence(const Encounter& met) const;
  [[nodiscard]] bool may_overlap(const Encounter& met) const;
  [[nodiscard]] bool is_waited_for(const Encounter& met) const;
  [[nodiscard]] bool resets_counter(const Encounter& met) const;
  [[nodiscard]] bool stores_the_same(const Encounter& met) const;
  bool agrees_on_value(const Encounter& met, ShadowMemory::Record& own) const;

  const RaceQuery& query_;
  const sim::Access& access_;
  const sim::Warp& warp_;
  bool starting_;
};

}  // namespace warplab
