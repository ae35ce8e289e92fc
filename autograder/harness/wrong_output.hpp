#pragma once

#include <optional>

#include "harness/memory_checks.hpp"
#include "harness/simulated_run.hpp"

namespace warplab {

/// The finding for an output that differs from its reference, or that is right only by luck since
/// nothing wrote it. With the simulator's `run`, it names the line that wrote the element.
std::optional<Finding> wrong_output(const Storage& storage, const Part& output,
                                    const Expected& expected, const Mismatch& mismatch,
                                    const SimulatedRun* run);

}  // namespace warplab
