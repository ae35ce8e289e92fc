#pragma once

#include "model/hardware.hpp"

/// Keeps the simulator's addresses apart from the host's, wherever the system puts its mappings:
/// that changes with the limit on the stack, for one.
namespace warplab::runtime {

/// Takes the simulator's windows and a range for its heap out of this process's use, and gives
/// that range.
Extent reserve_device_addresses();

/// Whether this process has anything at an address.
bool is_mapped(Address address);

}  // namespace warplab::runtime
