#pragma once

#include <climits>
#include <vector>

#include "simulator/kernel.hpp"

namespace warplab {

/// A run of a kernel's ops, by index.
struct Stretch {
  int first = 0;
  int last = INT_MAX;

  [[nodiscard]] bool holds(int index) const { return first <= index && index <= last; }
};

/// A kernel's loops. Each one's ops lie side by side, and an inner loop comes before its outer one.
std::vector<Stretch> loops_of(const sim::Kernel& kernel);

/// The guarded ops that decide whether a thread stays in a loop.
std::vector<const sim::Op*> exits_of(const sim::Kernel& kernel, Stretch loop);

/// By op: whether a thread may come there after `start`, in the same call of its function.
std::vector<bool> reachable_from(const sim::Kernel& kernel, const sim::Op& start);

}  // namespace warplab
