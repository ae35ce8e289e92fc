#pragma once

#include <cstdint>

namespace warplab {

/// The bytes that this process could still use: what the machine has free, within the limits of its
/// container or Slurm job.
std::uint64_t free_memory();

}  // namespace warplab
