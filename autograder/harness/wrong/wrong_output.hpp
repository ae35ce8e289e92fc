#pragma once

#include "analysis/writers.hpp"
#include "harness/memory_checks.hpp"

namespace warplab {

/// What is known of how an output was written.
struct Writes {
  const Launch& largest_launch;  ///< It has no kernel if the call launched none.
  std::function<Writer(Address)> writer = [](Address) { return Writer{}; };  ///< Of a byte.
  /// Hears which byte the finding is about.
  std::function<void(Address)> blame = [](Address) {};
};

/// The finding for an output that differs from its reference. Its message is on the first wrong
/// element, and its map on them all.
std::optional<Finding> wrong_output(const Actual& actual, const Expected& expected,
                                    const Workload& workload, const Writes& writes);

Finding never_written(const Actual& actual, std::uint64_t index, const Writes& writes);

/// ". Thread 3 of block 7 writes it", or nothing if that is not known.
std::string writer_sentence(const Writer& writer);

/// It has no kernel if the plan launches none.
Launch largest_launch_of(const Plan& plan);

}  // namespace warplab
