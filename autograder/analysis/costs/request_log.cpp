#include "analysis/costs/request_log.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "model/text.hpp"

namespace warplab {

void RequestLog::on_grid_start(const sim::Grid& grid) {
  bytes_ = &all_.kernels[instance_name(grid.launch.kernel.name)];
  history_of_warp_.clear();
  loaded_sectors_.clear();
  written_sectors_.clear();
}

void RequestLog::add(const sim::Access& access, const Request& request) {
  if (request.space == Space::global) add_bytes(request);

  const auto [known, is_new_op] = site_of_op_.try_emplace({access.op, request.space});
  if (is_new_op) {
    const AccessSite own{access.op->site->where, request.space, request.operation};
    const auto same = std::ranges::find_if(all_.sites, [&](const AccessSite& it) {
      return it.where == own.where && it.space == own.space && it.operation == own.operation;
    });
    known->second = same - all_.sites.begin();
    if (same == all_.sites.end()) all_.sites.push_back(own);
  }
  const std::size_t site = known->second;
  all_.sites[site].count += {1, static_cast<std::uint64_t>(std::popcount(request.lanes))};

  const sim::Warp& warp = *access.warp;
  const auto [history, is_new_warp] =
      history_of_warp_.try_emplace({warp.block->index, warp.index}, all_.warps.size());
  if (is_new_warp) all_.warps.push_back({sim::warp_name(warp), {}});
  std::vector<LaneRun>& runs = all_.warps[history->second].runs;
  for (auto run = runs.rbegin(); run != runs.rend() && run->lanes == request.lanes; ++run) {
    if (run->site != site) continue;
    ++run->requests;
    return;
  }
  runs.push_back({site, request.lanes, 1});
}

void RequestLog::add_bytes(const Request& request) {
  const bool loads = request.operation == Operation::load;
  for (const int lane : sim::LanesOf{request.lanes}) {
    if (loads) bytes_->loaded += request.width;
    const Address sector = request.addresses[lane] / sector_bytes;
    if ((loads ? loaded_sectors_ : written_sectors_).insert(sector).second)
      bytes_->distinct += sector_bytes;
  }
}

RequestRecord RequestLog::record() const {
  std::set<const WarpHistory*> typical;
  for (std::size_t site = 0; site < all_.sites.size(); ++site) {
    typical.insert(typical_warp(
        all_.warps, [&](std::size_t other) { return other == site; },
        all_.sites[site].count.mean()));
  }
  RequestRecord kept{all_.sites, {}, all_.kernels};
  for (const WarpHistory* warp : typical) kept.warps.push_back(*warp);
  return kept;
}

}  // namespace warplab
