#pragma once

#include <set>

#include "simulator/kernel.hpp"

namespace warplab {

/// The loads and stores of a kernel whose values may lie on the way from a global load to a
/// global store. A shared array that is only filled, or only read for nothing, is not on it.
std::set<const ptx::Instruction*> accesses_on_the_way(const sim::Kernel& kernel);

}  // namespace warplab
