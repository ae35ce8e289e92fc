#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "model/cost.hpp"

/// What the lessons' pictures need of a run, besides its costs and its profile.
namespace warplab {

/// Requests, and the lanes that took part in them.
struct LaneCount {
  std::uint64_t requests = 0;
  std::uint64_t lanes = 0;

  LaneCount& operator+=(const LaneCount& more);
  [[nodiscard]] double mean() const;
};

/// One kind of access on one line of the source.
struct AccessSite {
  SourceLine where;
  Space space = Space::global;
  Operation operation = Operation::load;
  LaneCount count{};
};

/// Requests of one warp that had the same active lanes, with none between them that had others.
struct LaneRun {
  std::size_t site = 0;
  Mask lanes = 0;
  std::uint64_t requests = 0;
};

struct WarpHistory {
  std::string warp;  ///< Such as "block 7, warp 2".
  std::vector<LaneRun> runs;
};

/// Sums over a kernel's launches, in global memory.
struct KernelBytes {
  std::uint64_t loaded = 0;    ///< By lanes, however often they load the same byte.
  std::uint64_t distinct = 0;  ///< In the sectors that a launch loads, and in those that it writes.
};

struct RequestRecord {
  std::vector<AccessSite> sites;
  std::vector<WarpHistory> warps;              ///< The typical one of each site.
  std::map<std::string, KernelBytes> kernels;  ///< By names such as "tile<32>".
};

/// The warp whose mean of active lanes at the `chosen` sites is nearest to `mean`. Of equals it is
/// the first with the most requests, and it is null if none has any.
const WarpHistory* typical_warp(const std::vector<WarpHistory>& warps,
                                const std::function<bool(std::size_t site)>& chosen, double mean);

}  // namespace warplab
