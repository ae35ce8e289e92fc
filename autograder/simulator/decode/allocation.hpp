#pragma once

#include "simulator/kernel.hpp"

namespace warplab::sim {

/// Gives each register of a decoded kernel its place, and wires up the ops.
///
/// PTX has a new register for each value, so a long kernel names thousands. Those that are never
/// alive together share a row here, and a block's registers then fit in the processor's cache.
void allocate_registers(Kernel& kernel);

}  // namespace warplab::sim
