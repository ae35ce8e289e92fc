#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <set>
#include <string_view>
#include <vector>

#include "model/machine.hpp"
#include "simulator/observer.hpp"

namespace warplab::sim {

/// What kernels get from `malloc`.
struct KernelHeap {
  std::uint64_t capacity = default_kernel_heap_bytes;
  std::uint64_t in_use = 0;
  std::set<Address> allocations{};
};

/// What a kernel runs in.
struct Environment {
  GlobalMemory& memory;
  std::vector<Observer*> observers{};
  std::function<void(std::string_view)> print{};  ///< Gets the text of each `printf`.
  std::function<void(double)> progress{};         ///< Gets the share of blocks that are done.
  std::uint64_t ops_per_block = std::uint64_t{1} << 24;  ///< A block that needs more is endless.
  std::uint64_t ops_left = std::numeric_limits<std::uint64_t>::max();  ///< Over all launches.
  bool ends_only = false;  ///< Run only the first and the last block.
  KernelHeap heap{};
  std::uint64_t inner_blocks = 0;  ///< With `ends_only`: about so many between those run too.
  bool skipped_work = false;  ///< Memory may lack what blocks or steps that never ran would write.

  template <typename... Params, typename... Args>
  void notify(void (Observer::*event)(Params...), Args&&... args) const {
    for (Observer* observer : observers) (observer->*event)(args...);
  }
};

/// Runs a launch to its end, the same way each time. Throws a Halt if it cannot: for an
/// instruction that we lack, a trap, a failed assertion, or a budget that is spent.
/// With `ends_only`, also for blocks that wait for more of their grid than a GPU can hold.
void run(const Grid& grid, Environment& environment);

}  // namespace warplab::sim
