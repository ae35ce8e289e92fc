#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "forecast/sampling/sample.hpp"
#include "simulator/observer.hpp"

namespace warplab::forecast {

/// Finds the words that the blocks of one wave crowd with atomics on reals, such as the sum of a
/// long row. Those take turns, though the next wave may have moved on to another word. Integers do
/// not count, since the lanes of a request share one turn.
class HotWords {
 public:
  void start_launch(const sim::Grid& grid);

  /// Blocks may run on any thread.
  void add(const sim::Access& access, int instruction);
  void end_block(const sim::Block& block);
  [[nodiscard]] Crowding end_launch() const;

 private:
  struct Run {
    Address word = 0;
    std::uint64_t turns = 0;
    int instruction = 0;
  };

  /// A block's atomics in a row on one word.
  struct alignas(64) Running {
    Run now;
    std::vector<Run> long_ones;

    void end_run();
  };

  std::uint64_t resident_blocks_ = 1;
  std::vector<Running> running_;  // By slot.
  std::mutex mutex_;
  std::map<std::uint64_t, std::map<Address, Run>> waves_;
};

}  // namespace warplab::forecast
