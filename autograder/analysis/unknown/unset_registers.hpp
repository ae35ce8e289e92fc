#pragma once

#include <vector>

#include "simulator/kernel.hpp"

namespace warplab {

/// The registers that a kernel's own body may read before it has written them. This is what nvcc
/// makes of `float sum;` in a loop that adds to it.
std::vector<sim::Register> unset_registers(const sim::Kernel& kernel);

}  // namespace warplab
