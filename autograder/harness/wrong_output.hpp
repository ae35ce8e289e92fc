#pragma once

#include "harness/memory_checks.hpp"

namespace warplab {

/// What is known of how an output was written.
struct Writes {
  const Launch& largest_launch;  ///< It has no kernel if the call launched none.
  /// The line that was seen to store a byte last.
  std::function<std::optional<SourceLine>(Address)> writer = [](Address) { return std::nullopt; };
};

/// The finding for an output that differs from its reference.
std::optional<Finding> wrong_output(const Actual& actual, const Expected& expected,
                                    const Writes& writes);

Finding never_written(const Actual& actual, std::uint64_t index, const Writes& writes);

/// It has no kernel if the plan launches none.
Launch largest_launch_of(const Plan& plan);

}  // namespace warplab
