#pragma once

#include "simulator/schedule/residents.hpp"

namespace warplab::sim {

/// Runs blocks on all the environment's threads, unseen by the observers. It leaves the `last` ones
/// unstarted, unless others wait for them.
///
/// It goes in rounds. First the blocks run side by side, and only read global memory. Then their
/// writes take effect in the order of the grid. Last, one block at a time does what needs the
/// memory's latest state, such as drawing a ticket. So even a kernel with a race gives the same
/// result on any number of threads.
void run_in_parallel(Residents& residents, std::uint64_t last);

}  // namespace warplab::sim
