#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/sampling.hpp"
#include "harness/budget.hpp"
#include "harness/case.hpp"

namespace warplab {

/// What came of one call of the student's function. It judges nothing.
struct CaseResult {
  Case which;
  std::string test;  ///< The name of the suite's test that stated it.

  std::optional<Finding> halt;   ///< Why the call never ended.
  std::optional<Finding> waste;  ///< At a large size: the limit that it passed in place of ending.
  std::string left_out;          ///< Why this machine could not run it, in whole or in part.

  std::optional<Finding> wrong;  ///< The first wrong element, or a change outside the output.
  std::vector<Finding> faults;
  std::optional<Observation> seen;
  std::optional<Measurement> timing;
  Launch largest_launch{};  ///< The one with the most threads.
};

}  // namespace warplab
