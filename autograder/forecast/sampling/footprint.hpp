#pragma once

#include <atomic>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "forecast/sampling/l2_cache.hpp"
#include "model/machine.hpp"
#include "simulator/observer.hpp"

namespace warplab::forecast {

/// Notes what all the blocks of a launch do to the granules that the L2 cache follows, and when a
/// GPU would have done it. Blocks may run on any thread.
class Footprint {
 public:
  explicit Footprint(std::uint64_t l2_bytes) : cache_(l2_bytes) {}

  void start_launch(const sim::Grid& grid, std::uint64_t bytes_in_use);
  void add(const sim::Access& access, int instruction);
  void end_block(const sim::Block& block);
  DramTraffic end_launch();

 private:
  /// A block's life is cut into spells, which all its warps go through together.
  struct Progress {
    std::uint32_t spell = 0;
    std::uint32_t accesses = 0;  // In it.
    std::uint32_t lines = 0;
    bool has_stored = false;

    void add(const sim::Access& access);
  };

  struct alignas(64) Running {
    std::array<Progress, max_block_threads / warp_size> warps{};
    std::vector<Touch> touches;  // With the number of its spell for a time.
    std::unordered_map<std::uint64_t, std::uint16_t> seen;
  };

  void thin_out(Running& own);
  void thin_out(std::vector<Touch>& touches, std::size_t most);

  L2Cache cache_;
  std::atomic<int> thinning_ = 0;
  std::uint64_t resident_blocks_ = 1;
  std::vector<std::unique_ptr<Running>> running_;  // By slot.
  std::mutex mutex_;
  std::vector<Touch> touches_;
};

}  // namespace warplab::forecast
