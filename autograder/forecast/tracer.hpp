#pragma once

#include <unordered_map>

#include "forecast/kernel_code.hpp"
#include "simulator/observer.hpp"

namespace warplab::forecast {

/// Writes down the way that each warp of one block takes, and what it asks of memory. It may
/// begin when the block is under way.
class Tracer {
 public:
  Tracer(const IndexedKernel& kernel, const sim::Block& block);

  void step(const sim::Warp& warp, const sim::Op& op, Mask lanes);
  void access(const sim::Access& access);
  BlockTrace finish(const sim::Block& block);

 private:
  struct PatternHash {
    std::size_t operator()(const Pattern& pattern) const;
  };

  struct WarpState {
    const sim::Op* last_op = nullptr;
    std::size_t last_poll = 0;  // Its event.
  };

  void add(const sim::Warp& warp, const Event& event);
  void add_access(const sim::Warp& warp, int instruction, Pattern pattern,
                  const sim::Lanes<Address>& addresses);
  int number_of(const Pattern& pattern, int instruction);

  const IndexedKernel& kernel_;
  BlockTrace trace_;
  std::vector<WarpState> warps_;
  std::unordered_map<Pattern, int, PatternHash> numbers_;
  std::unordered_map<int, std::vector<int>> patterns_of_;  // Each instruction.
  std::uint64_t events_ = 0;
  std::uint64_t missed_ops_;  // That the block ran before the trace began.
  std::uint64_t most_events_;
};

}  // namespace warplab::forecast
