#pragma once

#include <functional>

#include "model/hardware.hpp"

/// Sees the loads and stores of the program's host code. `explain` has the compiler put a call
/// before each one, as it would for ThreadSanitizer, and we stand in for that library too.
namespace warplab::runtime {

/// From now on the driver hears of the host's accesses to this memory, which the device shares.
void watch_host_accesses(Extent shared);

/// Whether there has been any such memory.
bool shares_memory();

/// There is new work, so pages that the driver had no interest in may matter again.
void rewatch_host_accesses();

/// Runs a host function, whose accesses are then those of the latest work. Returns false only if
/// it has done nothing by which another thread could learn that it has run.
bool run_host_function(const std::function<void()>& function);

}  // namespace warplab::runtime
