#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "harness/budget.hpp"
#include "simulator/observer.hpp"

/// The simulator cannot afford the output at a large size. This tells from a few blocks whether
/// the grid there is too small to read the input.
namespace warplab {

/// The blocks of each launch that run at the doubled size, besides the first and the last.
inline constexpr std::uint64_t inner_blocks_when_doubled = 14;

/// Counts the bytes that each block loads from global memory.
class BlockLoads : public sim::Observer {
 public:
  void on_block_start(sim::Block& block) override;
  void on_access(const sim::Access& access) override;

  /// What these launches load if each block is as busy as the busiest seen of its kernel. An idle
  /// last block may mean that the first was at an edge, so such a kernel counts double.
  [[nodiscard]] double estimate(const std::vector<const Launch*>& launches) const;

 private:
  struct Busiest {
    std::uint64_t bytes = 0;
    bool last_block_loads = false;
  };

  std::map<int, std::uint64_t> running_;  // By slot.
  std::map<Symbol, Busiest> kernels_;
};

/// Whether a plan at a `large` size seems to leave out input that it loads at a `small` one.
bool seems_to_fall_short(const Observation& small, const Observation& large);

/// Confirms that, if the plan has no more blocks at twice the size, and a wider sample of them
/// loads too little even for the large size.
std::optional<Finding> stalled_work(const Observation& small, const Observation& large,
                                    const Observation& doubled);

}  // namespace warplab
