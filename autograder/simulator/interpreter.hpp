#pragma once

#include <cstdint>
#include <map>

#include "simulator/executor.hpp"
#include "simulator/memory_unit.hpp"

namespace warplab::sim {

/// How a block's turn ended.
enum class Turn : std::uint8_t {
  finished,
  stalled,    ///< It waits for something that another block must do.
  stuck,      ///< The same, and it has touched memory only to poll.
  published,  ///< It has just stored a flag that other blocks may wait for, or is about to.
  preempted,
};

/// Runs the warps of a launch's blocks, op by op.
class Interpreter {
 public:
  Interpreter(const Grid& grid, Environment& environment);

  Turn run_turn(Block& block);

  /// The latest backward branch, to blame for an endless loop.
  [[nodiscard]] const Op& last_loop() const { return *last_loop_; }

 private:
  /// What happened during a turn, to tell waiting from working.
  struct Activity {
    bool ran = false;
    bool spun = false;
    bool polled = false;
    bool worked = false;  ///< It made an access that was no poll.
    bool exited = false;
    bool published = false;
    bool paused = false;  ///< Before one of the block's first flags.
  };

  void run_warp(Warp& warp);
  void run_path(Warp& warp, Path path, int join, std::int64_t& ops_left);

  /// Runs an op that neither computes nor branches. False if the path has ended or must wait.
  bool run_effect(Warp& warp, const Op& op, const Path& path, Mask active);
  bool pauses_before_flag(const Block& block);
  void run_access(Warp& warp, const Op& op, Mask active);
  void jump(Warp& warp, const Op& op, Mask active) const;
  void exit(Warp& warp, Mask lanes);
  void charge(Warp& warp, std::uint64_t ops);

  const Grid& grid_;
  const Op* code_;
  Environment& environment_;
  MemoryUnit memory_;
  Activity activity_;
  std::map<std::uint64_t, std::uint64_t> pauses_;  // By running block: a bit for each next flag.
  std::uint64_t clock_ = 0;
  const Op* last_loop_;
};

}  // namespace warplab::sim
