#pragma once

#include <vector>

#include "analysis/races/discarded_loads.hpp"

namespace warplab {

/// The words of one block's shared memory that a `cp.async` may write at any moment.
///
/// Nothing but its wait orders a copy, so any access to them races, by the copy's own thread too.
class CopiesInFlight {
 public:
  void clear();

  /// `store` is the write that the copy will make.
  void start(const sim::Access& store, const KernelRoles& roles);

  /// For every access to the block's shared memory.
  void check(const sim::Access& access, const KernelRoles& roles, DiscardedLoads& loads) {
    if (count_ != 0) check_lanes(access, roles, loads);
  }

 private:
  struct Copy {
    std::uint32_t op : 22 = 0;  // The index of its store, which is never 0.
    std::uint32_t thread : 10 = 0;
  };

  void check_lanes(const sim::Access& access, const KernelRoles& roles, DiscardedLoads& loads);
  void end(std::uint32_t word);

  std::vector<Copy> words_;
  std::size_t count_ = 0;
  std::vector<std::uint32_t> left_to_mbarrier_;  // Words that have landed, with nobody waiting yet.
};

}  // namespace warplab
