#pragma once

#include <functional>
#include <memory>

#include "harness/simulated_run.hpp"

namespace warplab {

/// Runs a call with a wrong output again, to see who writes the wrong byte. Keeping that for every
/// byte would slow the answers that are right.
///
/// `calls` are those that one simulator has run, of which the last gave `result`. That one is tried
/// alone, and only if it then does otherwise, after the others. `fresh` makes a new simulator.
void find_writer(CaseResult& result, std::span<const Call> calls,
                 const std::function<std::unique_ptr<Simulator>()>& fresh);

}  // namespace warplab
