#pragma once

#include <vector>

#include "model/finding.hpp"

namespace warplab {

/// A `bank-conflict`, `uncoalesced`, `local-memory` or `constant-scatter` finding for a line, by
/// its space.
Finding cost_finding(const LineCost& line);

/// Whether one change would mend both: they are on one line, or in one kernel with their lanes the
/// same distances apart, as `in[2 * i]` and `out[2 * i + 1]` are.
bool have_one_cause(const LineCost& one, const LineCost& other);

/// Makes a finding speak of another line too, which has the same cause.
void include_line(Finding& finding, const LineCost& line);

/// Advice on what costs 1.5 times its ideal in shared memory or twice elsewhere, or uses local
/// memory; for an atomic, 8 times. Lines with one cause share a finding, and a cause that adds
/// under 5% to its kernel's ideal gets none. The line with the most excess comes first.
std::vector<Finding> cost_advice(std::vector<LineCost> lines);

}  // namespace warplab
