#pragma once

#include <cstdint>
#include <vector>

#include "forecast/sampling/sample.hpp"

namespace warplab::forecast {

/// What one request asks of a multiprocessor's memory units.
struct Demand {
  struct Line {
    std::int32_t number = 0;   ///< From that of the pattern's base.
    std::uint8_t sectors = 0;  ///< A bit for each.
    std::array<std::uint32_t, cache_line_bytes / sector_bytes> bytes{};  ///< Likewise, by sector.
  };

  Pattern::Memory memory = Pattern::shared;
  int width = 0;
  int bytes = 0;   ///< That its lanes move.
  int cycles = 1;  ///< Of the L1 unit, which has the same banks as a cache and as shared memory.
  int ideal_cycles = 1;
  int sectors = 0;  ///< In global and local memory, here and below. An atomic's count each turn.
  int ideal_sectors = 0;
  std::vector<Line> lines;
};

/// `width` is the machine instruction's, which ptxas may have made other than the PTX's.
Demand demand_of(const Pattern& pattern, const PtxInstruction& source, int width);

/// Of a register that is spilled, or loaded again.
Demand spill_demand(int width);

}  // namespace warplab::forecast
