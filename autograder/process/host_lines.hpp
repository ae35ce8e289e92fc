#pragma once

#include <vector>

#include "model/finding.hpp"
#include "model/program.hpp"
#include "process/sandbox.hpp"

namespace warplab {

/// Turns the call stacks in findings, and the placeholders in their messages, into the user's own
/// lines. Findings that then have the same place become one.
void look_up_host_lines(std::vector<Finding>& findings, const Program& program,
                        Sandbox sandbox = Sandbox::none);

/// The same for the names of arrays.
void look_up_host_lines(std::vector<LineCost>& lines, const Program& program,
                        Sandbox sandbox = Sandbox::none);

}  // namespace warplab
