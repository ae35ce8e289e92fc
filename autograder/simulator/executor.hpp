#pragma once

#include <functional>
#include <limits>
#include <set>
#include <string_view>
#include <vector>

#include "model/machine.hpp"
#include "simulator/observer.hpp"
#include "simulator/watchpoint.hpp"

namespace warplab::sim {

inline constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

/// What kernels get from `malloc`.
struct KernelHeap {
  std::uint64_t capacity = default_kernel_heap_bytes;
  std::uint64_t in_use = 0;
  std::set<Address> allocations{};
};

/// What all blocks have done, watched or not.
struct Counts {
  std::uint64_t ops = 0;             ///< Each counted once for a warp, without those of spins.
  std::uint64_t global_atomics = 0;  ///< One for each lane.
  std::uint64_t loaded_bytes = 0;    ///< From global memory, by loads that are no polls.

  Counts& operator+=(const Counts& more) {
    ops += more.ops;
    global_atomics += more.global_atomics;
    loaded_bytes += more.loaded_bytes;
    return *this;
  }
};

/// What a kernel runs in.
struct Environment {
  GlobalMemory& memory;
  std::vector<Observer*> observers{};
  /// Hears of unwatched blocks too, each from the thread that runs it.
  Observer* everywhere = nullptr;
  std::function<void(std::string_view)> print{};  ///< Gets the text of each `printf`.
  std::function<void(double)> progress{};         ///< Gets the share of blocks that are done.

  std::uint64_t ops_per_block = std::uint64_t{1} << 24;  ///< A block that needs more is endless.
  std::uint64_t most_ops = no_limit;                     ///< For `counts`.
  /// Observers see about this many ops at the start of each launch, and then only its last blocks.
  std::uint64_t watched_ops = no_limit;
  std::uint64_t excerpt_blocks = 0;  ///< If not 0, only so many blocks of each launch run.
  int threads = 1;  ///< For the blocks in between. No result depends on their number.

  std::span<const std::uint8_t> garbage{};  ///< What shared memory starts as; zeros if empty.
  KernelHeap heap{};
  Counts counts{};
  Watchpoint* watchpoint = nullptr;

  template <typename... Params, typename... Args>
  void notify(void (Observer::*event)(Params...), Args&&... args) const {
    Audience{observers, everywhere}.notify(event, args...);
  }
};

/// The Halt for a block, or for all launches together, that has spent its budget of ops.
class OverBudget : public Halt {
 public:
  using Halt::Halt;
};

/// Runs a launch to its end, the same way each time. Throws a Halt if it cannot: for an instruction
/// that we lack, a trap, a failed assertion, a deadlock, or a budget that is spent.
void run(const Grid& grid, Environment& environment);

}  // namespace warplab::sim
