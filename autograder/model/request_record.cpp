#include "model/request_record.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "model/json.hpp"

namespace warplab {

LaneCount& LaneCount::operator+=(const LaneCount& more) {
  requests += more.requests;
  lanes += more.lanes;
  return *this;
}

double LaneCount::mean() const {
  return static_cast<double>(lanes) / static_cast<double>(requests);
}

const WarpHistory* typical_warp(const std::vector<WarpHistory>& warps,
                                const std::function<bool(std::size_t site)>& chosen, double mean) {
  const WarpHistory* best = nullptr;
  std::pair<double, std::uint64_t> best_rank;
  for (const WarpHistory& warp : warps) {
    LaneCount count;
    for (const LaneRun& run : warp.runs) {
      if (chosen(run.site)) count += {run.requests, run.requests * std::popcount(run.lanes)};
    }
    if (count.requests == 0) continue;
    const std::pair rank{-std::abs(count.mean() - mean), count.requests};
    if (best == nullptr || rank > best_rank) {
      best = &warp;
      best_rank = rank;
    }
  }
  return best;
}

// NOLINTBEGIN(misc-use-internal-linkage): nlohmann finds these by their argument's namespace.
void to_json(Json& json, const AccessSite& value) {
  json = {{"file", value.where.file},         {"line", value.where.line},
          {"space", name(value.space)},       {"op", name(value.operation)},
          {"requests", value.count.requests}, {"lanes", value.count.lanes}};
}

void from_json(const Json& json, AccessSite& value) {
  value = {{json.at("file"), json.at("line")},
           named(json.at("space"), Space::constant),
           named(json.at("op"), Operation::atomic),
           {json.at("requests"), json.at("lanes")}};
}

WARPLAB_DEFINE_JSON(LaneRun, site, lanes, requests)
WARPLAB_DEFINE_JSON(WarpHistory, warp, runs)
WARPLAB_DEFINE_JSON(KernelBytes, loaded, distinct)
// NOLINTEND(misc-use-internal-linkage)
WARPLAB_DEFINE_JSON(RequestRecord, sites, warps, kernels)

}  // namespace warplab
