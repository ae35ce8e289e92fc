#pragma once

namespace warplab {

/// What the threads of a probe (probes.cu) have timed on their own clocks.
struct ProbeSums {
  unsigned long long count = 0;
  unsigned long long cycles = 0;
  unsigned long long squares = 0;
  unsigned long long sink = 0;  ///< Keeps the compiler from dropping a probe's work.
};

inline constexpr int probe_threads = 256;  ///< In a block.

/// A thread's sums that do not wait for each other, in the probes of arithmetic.
inline constexpr int probe_chains = 8;

}  // namespace warplab
