#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/sampling.hpp"
#include "forecast/forecaster.hpp"
#include "harness/budget.hpp"
#include "harness/case.hpp"

namespace warplab {

struct Storage;

/// A byte of a call's buffers, in a way that holds for the same call on another device.
struct BufferByte {
  const Storage* storage = nullptr;  ///< It lives only as long as a copy of the workload does.
  std::uint64_t offset = 0;

  bool operator==(const BufferByte&) const = default;
};

/// What came of one call of the student's function. It judges nothing.
struct CaseResult {
  Case which;
  std::string test;  ///< The name of the suite's test that stated it.

  std::optional<Finding> halt;   ///< Why the call never ended.
  std::optional<Finding> waste;  ///< At a large size: the limit that it passed in place of ending.
  std::string left_out;          ///< Why this machine could not run it, in whole or in part.

  /// If the task is too much work to simulate, so that only a few blocks have run.
  struct Excerpt {
    bool is_compared = false;  ///< What they wrote.
    bool does_little = false;  ///< The whole call would be quick, so it cannot be doing that work.
  };
  std::optional<Excerpt> excerpt;

  std::optional<Finding> wrong;  ///< The first wrong element, or a change outside the output.
  std::optional<BufferByte> wrong_at;
  bool needs_earlier_calls = false;  ///< Its output is right if it is the first.
  std::string printed;               ///< The start of it.
  std::vector<Finding> faults;
  std::optional<Observation> seen;
  std::optional<Measurement> timing;
  std::optional<forecast::Call> call;  ///< At a timed size, on the simulator.
  Launch largest_launch{};             ///< The one with the most threads.
};

}  // namespace warplab
