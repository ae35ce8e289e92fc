#pragma once

#include <map>
#include <vector>

#include "simulator/kernel.hpp"

namespace warplab {

/// What becomes of one access of the PTX in the machine code.
struct Merge {
  struct Piece {
    int width = 0;
    std::int64_t shift = 0;  ///< From the access's own address.
  };

  std::vector<Piece> requests;  ///< None if another access has absorbed it.
  bool may_widen = false;       ///< ptxas may unroll its loop, and merge it further.
};

/// The accesses that ptxas merges, narrows or drops. All others run as they are written.
/// docs/hardware.md gives the rules.
///
/// Example: loads of words 0, 1 and 3 at a multiple of 16 bytes become one request of 16 bytes,
/// which the first of them makes. A `float4` load of which only x and w are used becomes two of 4.
std::map<const ptx::Instruction*, Merge> merged_accesses(const sim::Kernel& kernel);

}  // namespace warplab
