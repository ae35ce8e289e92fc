#pragma once

#include <map>
#include <vector>

#include "analysis/races/knowledge.hpp"
#include "simulator/observer.hpp"

namespace warplab {

/// Which accesses of a launch are ordered before which: by barriers, `__syncwarp`, and flags
/// that are set after a fence or with release semantics.
///
/// A flag that is read by a volatile or relaxed load orders nothing until the reader's next fence.
/// An atomic needs none, since the last-block reduction that NVIDIA documents has none.
class HappensBefore : public sim::Observer {
 public:
  void on_launch(const sim::Grid& grid) override;
  void on_block_start(sim::Block& block) override;
  void on_access(const sim::Access& access) override;
  void on_fence(sim::Warp& warp, const sim::Op& op, Mask lanes) override;
  void on_meeting(const sim::Meeting& meeting) override;
  void on_counted_arrival(const sim::Arrival& arrival, const sim::Barrier& barrier) override;
  void on_barrier(sim::Block& block, const sim::Barrier& barrier) override;

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] Time last_barrier(const sim::Block& block) const {
    return blocks_[block.slot].barrier;
  }

  /// The last time that the warp took part in any synchronisation.
  [[nodiscard]] Time last_sync(const sim::Warp& warp) const {
    return std::max(warps_[warp.slot].last_sync, last_barrier(*warp.block));
  }

  struct Moment {
    std::uint64_t block = 0;
    int warp = 0;
    int lane = 0;
    Time time = 0;
  };

  /// Whether what a thread did at `earlier` is ordered before what this lane does now.
  bool ordered(const Moment& earlier, const sim::Warp& warp, int lane);

 private:
  using Clock = Knowledge::Clock;

  /// What a thread knows, or all the threads of a block.
  struct View {
    Clock acquired = 0;
    Clock pending = 0;          // Read from flags, and acquired at the next fence.
    Clock released = 0;         // What its flags pass on to the whole device.
    Clock released_nearby = 0;  // What they pass on within the block.
  };

  struct WarpState {
    Time last_sync = 0;
    Time all_met = 0;                         // The last `__syncwarp` of every live lane.
    std::vector<sim::Lanes<Time>> lanes_met;  // For each lane; empty until only some lanes meet.
    std::vector<View> views;                  // For each lane; empty until it has any.
  };

  struct BlockState {
    Time barrier = 0;
    View view;
  };

  /// What a flag passes on to the thread that reads it.
  struct Flag {
    Clock everywhere = 0;
    Clock nearby = 0;
    std::uint64_t block = 0;
  };

  View& view(const sim::Warp& warp, int lane);
  void merge(View& into, const View& other);
  Time tick(const sim::Warp& warp);
  Clock past_of(const sim::Warp& warp, int lane, Time time);
  void release(const sim::Warp& warp, Mask lanes, bool block_scope);
  void share_flags_seen(const sim::Meeting& meeting);
  void use_flag(const sim::Access& access, const std::uint8_t* word, int lane);

  Time now_ = 1;
  Knowledge knowledge_;
  std::vector<WarpState> warps_;
  std::vector<BlockState> blocks_;
  std::map<const std::uint8_t*, Flag> flags_;
  std::map<const sim::Barrier*, Clock> counted_barriers_;
};

}  // namespace warplab
