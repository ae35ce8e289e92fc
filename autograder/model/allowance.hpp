#pragma once

#include <cstdint>

namespace warplab {

/// The bytes that this process could still use: what the machine has free, within the limits of its
/// container or Slurm job.
std::uint64_t free_memory();

/// The cores that this process can keep busy: those it may run on, within its container's quota.
int granted_cores();

}  // namespace warplab
