#pragma once

#include "harness/memory_checks.hpp"

namespace warplab {

/// How an output whose order is free differs from its reference.
struct Surplus {
  std::uint64_t first = 0;    ///< The first element that the reference lacks, or has less often.
  std::uint64_t missing = 0;  ///< The first entry that the output lacks.
  std::uint64_t count = 0;    ///< Of either.
  bool is_repeat = false;     ///< The reference has the first, and an earlier element is it.
};

Surplus surplus_of(const Actual& actual, const Expected& expected);

}  // namespace warplab
