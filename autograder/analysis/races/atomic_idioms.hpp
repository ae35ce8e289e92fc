#pragma once

#include <vector>

#include "simulator/kernel.hpp"

namespace warplab {

/// Two ways to mix plain accesses with atomics that NVIDIA's own guide uses, and that are safe.
enum class AtomicIdiom : std::uint8_t {
  none,

  /// A plain load that gives a compare-and-swap its first guess. A stale guess only costs a retry.
  guess,

  /// An atomic whose result is used. Its thread has seen every earlier atomic on the word, so the
  /// one that draws the last ticket may reset the counter with a plain store.
  ticket,
};

/// The part that each of a kernel's ops plays.
std::vector<AtomicIdiom> atomic_idioms(const sim::Kernel& kernel);

}  // namespace warplab
