#pragma once

#include <unordered_map>

#include "forecast/sampling/kernel_code.hpp"
#include "simulator/observer.hpp"

namespace warplab::forecast {

/// Writes down the way that each warp of one block takes, and what it asks of memory. It may
/// begin when the block is under way.
class Tracer {
 public:
  Tracer(const IndexedKernel& kernel, const sim::Block& block);

  void step(const sim::Warp& warp, const sim::Op& op, Mask lanes);
  void access(const sim::Access& access);
  void open_barrier(const sim::Barrier& barrier) { ++barriers_[&barrier].ended; }
  BlockTrace finish(const sim::Block& block);

 private:
  struct PatternHash {
    std::size_t operator()(const Pattern& pattern) const;
  };

  struct WarpState {
    const sim::Op* last_op = nullptr;
    std::size_t last_poll = 0;      // Its event.
    bool awaited_parity = false;    // Of the mbarrier that it tests.
    std::size_t first_failure = 0;  // The events that it had then, if it has not passed since.
  };

  struct Phases {
    int ended = 0;
    bool parity = false;
  };

  void add(const sim::Warp& warp, const Event& event);
  void add_access(const sim::Warp& warp, int instruction, Pattern pattern,
                  const sim::Lanes<Address>& addresses);
  void use_mbarrier(const sim::Access& access, int instruction, Effect effect);
  void extend_bulk_copy(const sim::Access& access);
  Event* last_event(const sim::Warp& warp);
  int phase_of(const void* barrier, int number);
  int number_of(const Pattern& pattern, int instruction);

  const IndexedKernel& kernel_;
  BlockTrace trace_;
  std::vector<WarpState> warps_;
  std::unordered_map<Pattern, int, PatternHash> numbers_;
  std::unordered_map<int, std::vector<int>> patterns_of_;  // Each instruction.
  std::map<const void*, Phases> barriers_;  // Named ones, and mbarriers by their word.
  std::map<std::pair<const void*, int>, int> phases_;
  std::uint64_t events_ = 0;
  std::uint64_t missed_ops_;  // That the block ran before the trace began.
  std::uint64_t most_events_;
};

}  // namespace warplab::forecast
