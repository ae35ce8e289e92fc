#pragma once

#include <memory>
#include <vector>

#include "analysis/races/race.hpp"
#include "analysis/races/shadow_memory.hpp"

namespace warplab {

/// Holds back the races of a load until its value is used, and drops them if it never is.
///
/// A value is used once it is stored, shuffled or kept in a variable, or decides a branch or an
/// address. Following it is slow, so this follows only loads that are `discardable`, of memory
/// that the kernel writes. All others count as used.
class DiscardedLoads {
 public:
  explicit DiscardedLoads(FaultLog& log) : log_(log) {}

  void start_launch(const sim::Grid& grid, const KernelRoles& roles);

  /// Call this before the load is checked.
  void follow(const sim::Access& load, ShadowMemory& memory);
  void step(sim::Warp& warp, const sim::Op& op, Mask lanes);

  /// Logs a race, now or once its load is used.
  void report_if_used(const Race& race);

  /// The lanes that the record of a load stands for, if it overlaps these bytes. Shadow memory
  /// keeps two of the lanes that read one word, and they may be the ones that drop it.
  [[nodiscard]] Mask lanes_behind(const Race::Side& load, const sim::Region& region,
                                  std::uint64_t offset, int bytes) const;

 private:
  struct Load {
    const sim::Op* op = nullptr;
    const sim::Region* region = nullptr;
    ShadowMemory* memory = nullptr;
    sim::Lanes<std::uint64_t> offsets{};
    Mask kept = 0;                              // The lanes that have not lost the value unused.
    Mask open = 0;                              // Those of them that have not used it yet.
    std::vector<std::pair<int, Race>> races{};  // With the lane of this load.

    /// The kept lanes that read the same word as `lane`.
    [[nodiscard]] Mask twins_of(int lane) const {
      return kept & sim::lanes_where([&](int other) { return offsets[other] == offsets[lane]; });
    }
  };

  /// Lanes in which a register's value comes from a load.
  struct Taint {
    std::shared_ptr<Load> load;
    Mask lanes = 0;
  };

  struct Followed {
    const sim::Warp* warp = nullptr;
    std::vector<std::shared_ptr<Load>> loads;
    std::vector<std::vector<Taint>> taints;  // By row.
    std::vector<std::uint32_t> tainted_rows;
  };

  [[nodiscard]] bool may_be_written(const sim::Access& load, const sim::Region& region) const;
  [[nodiscard]] Load* find(const Race::Side& load, const sim::Region& region, std::uint64_t offset,
                           int bytes) const;
  void compute(Followed& followed, const sim::Op& op, Mask lanes);
  void use(const std::vector<Taint>& taints, Mask lanes);
  static void add_taint(Followed& followed, sim::Register reg, Taint taint);
  static void discard(const sim::Warp& warp, Load& load, Mask lanes);

  FaultLog& log_;
  const KernelRoles* roles_ = nullptr;
  std::vector<Address> written_;  // A pointer into each array that the launch is known to write.
  std::vector<Followed> warps_;   // By slot.
  std::vector<Taint> carried_;
  bool settled_any_ = false;  // During the current step.
};

}  // namespace warplab
