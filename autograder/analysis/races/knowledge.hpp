#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <queue>
#include <unordered_map>

#include "model/hardware.hpp"

namespace warplab {

/// A count of the synchronisations so far. An access at time t precedes those at t + 1 and later.
using Time = std::uint64_t;

/// What threads have learned through fences and flags about the past of others.
///
/// A vector clock would cost a whole copy for each block of a last-block reduction. Here a clock
/// is a node in a graph that only grows, so a join is one node, and a question walks back only as
/// far as the access that it asks about.
class Knowledge {
 public:
  using Clock = std::uint32_t;
  static constexpr Clock nothing = 0;

  /// A thread, or all the threads of a warp or a block.
  using Party = std::uint64_t;
  static Party thread(std::uint64_t block, int warp, int lane) {
    return block << 11 | (warp * warp_size + lane);
  }
  static Party whole_warp(std::uint64_t block, int warp) { return block << 11 | (1024 + warp); }
  static Party whole_block(std::uint64_t block) { return block << 11 | 2047; }

  Knowledge() { clear(); }
  void clear();

  /// `clock`, and all that `party` did before `time`.
  Clock with(Clock clock, Party party, Time time);
  Clock join(Clock a, Clock b);

  /// Whether either clock covers what a thread did at `time`.
  bool covers(std::array<Clock, 2> clocks, std::uint64_t block, int warp, int lane, Time time);

 private:
  struct Node {
    Clock left = nothing;
    Clock right = nothing;
    Party party = 0;
    Time time = 0;    // Of the fact about `party`; 0 in a join.
    Time latest = 0;  // Of any fact under this node.
  };

  /// A walk back from two clocks, which the next question about them may continue.
  struct Walk {
    std::array<Clock, 2> clocks{};
    std::priority_queue<std::pair<Time, Clock>> frontier{};
    Clock last_visited = nothing;
    std::unordered_map<Party, Time> facts{};
  };

  Walk& walk_from(std::array<Clock, 2> clocks);

  std::deque<Node> nodes_;
  std::array<Walk, warp_size> walks_;  // Each lane of a warp may have clocks of its own.
  std::size_t newest_walk_ = 0;
};

}  // namespace warplab
