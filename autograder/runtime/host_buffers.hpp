#pragma once

#include <optional>
#include <string>

#include "model/hardware.hpp"

/// Where the host's own arrays end, so that a copy can be held to them.
namespace warplab::runtime {

struct HostBuffer {
  Extent extent;
  std::string name;
};

/// From now on, the sizes of the program's blocks from `malloc` and `new` are kept.
void track_host_buffers();

/// The heap block or the static variable that holds an address. On the calling thread's stack it
/// is the function's whole frame, as nothing says where one array ends. Nothing for other memory,
/// or before track_host_buffers().
std::optional<HostBuffer> host_buffer_at(Address address);

}  // namespace warplab::runtime
