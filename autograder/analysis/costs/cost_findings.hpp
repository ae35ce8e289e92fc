#pragma once

#include <vector>

#include "model/finding.hpp"

namespace warplab {

/// A `bank-conflict`, `uncoalesced` or `local-memory` finding for a line, by its space.
Finding cost_finding(const LineCost& line);

/// Advice on each line that costs 1.5 times its ideal in shared memory or twice in global, or
/// that uses local memory; for an atomic, 8 times. The line with the most excess comes first.
std::vector<Finding> cost_advice(std::vector<LineCost> lines);

}  // namespace warplab
