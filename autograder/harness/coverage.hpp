#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/budget.hpp"
#include "harness/workload.hpp"
#include "simulator/observer.hpp"

/// The simulator cannot afford the output at a large size. This tells from a few blocks whether
/// a grid there is too small to read the input, or the partial results of the grid before it.
namespace warplab {

/// The blocks of each launch that run at the doubled size, besides the first and the last.
inline constexpr std::uint64_t inner_blocks_when_doubled = 14;

/// Counts the bytes that each block moves in global memory.
class BlockLoads : public sim::Observer {
 public:
  void on_launch(const sim::Grid& grid) override;
  void on_block_start(sim::Block& block) override;
  void on_access(const sim::Access& access) override;

  /// What these launches load if each block is as busy as the busiest seen of its kernel. An idle
  /// last block may mean that the first was at an edge, so such a kernel counts double.
  [[nodiscard]] double estimate(const std::vector<const Launch*>& launches) const;

  /// For a plan of two launches, of which the second ran whole: a finding if that loads less than a
  /// word for each block that the first needs, and their results have no other way to the output.
  [[nodiscard]] std::optional<Finding> unread_results(const std::vector<const Launch*>& launches,
                                                      const Workload& workload) const;

  /// Whether a block that may still be running has made an atomic or used a flag. If none has, they
  /// cannot know that other blocks were left out.
  [[nodiscard]] bool last_cooperates() const { return !cooperating_.empty(); }

 private:
  /// What the blocks of one launch did, in bytes.
  struct Sample {
    Symbol kernel;
    std::string name;
    std::uint64_t loaded = 0;
    std::uint64_t loaded_by_busiest = 0;
    std::uint64_t stored_by_first = 0;
    bool last_block_loads = false;
    bool cooperates = false;  ///< By atomics or flags.
  };

  std::map<int, std::uint64_t> running_;  // By slot.
  std::set<int> cooperating_;             // Slots.
  std::vector<Sample> samples_;
};

/// Whether a plan at a `large` size seems to leave out input that it loads at a `small` one.
bool seems_to_fall_short(const Observation& small, const Observation& large);

/// Confirms that, if the plan has no more blocks at twice the size, and a wider sample of them
/// loads too little even for the large size.
std::optional<Finding> stalled_work(const Observation& small, const Observation& large,
                                    const Observation& doubled);

}  // namespace warplab
