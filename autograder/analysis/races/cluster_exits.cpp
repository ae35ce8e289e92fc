#include "analysis/races/cluster_exits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/access_words.hpp"

namespace warplab {

void ClusterExits::on_access(const sim::Access& access) {
  const sim::Warp& warp = *access.warp;
  if (access.space != ptx::StateSpace::shared || warp.block->cluster->blocks.size() == 1) return;
  for (const auto& [region, lanes] : access.pieces) {
    const int lane = sim::first_lane(lanes);
    const sim::Block& owner = *access.owner(lane);
    if (&owner == warp.block) {
      const auto is_awaited = [&](const auto& entry) {
        return entry.second.op->ordering.strong && entry.second.offset == access.offsets[lane];
      };
      if (access.op->ordering.strong && access.op->fetches)
        std::erase_if(visits_[owner.slot], is_awaited);
      continue;
    }
    const Visit visit{access.op,
                      {warp.block->index, warp.index, access.thread_of(lane), order_.now(),
                       access.op->memory.by_engine()},
                      access.offsets[lane]};
    if (owner.live_threads == 0) {
      report(visit, owner);
    } else {
      visits_[owner.slot][warp.slot] = visit;
    }
  }
}

void ClusterExits::on_block_end(const sim::Block& block) {
  const auto own = visits_.extract(block.slot);
  if (!own) return;
  for (const auto& entry : own.mapped()) {
    const Visit& visit = entry.second;
    const auto follows = [&](const sim::Warp& warp) {
      return sim::lanes_where([&](int lane) {
               return order_.order(visit.moment, warp, lane) != Order::none;
             }) != 0;
    };
    if (std::ranges::none_of(block.warps, follows)) report(visit, block);
  }
}

void ClusterExits::report(const Visit& visit, const sim::Block& owner) {
  const Launch& launch = owner.grid->launch;
  log_.report(Kind::race, visit.op, nullptr, 1, [&] {
    const Moment& made = visit.moment;
    return sim::finding_at(
        launch, *visit.op, Kind::race,
        fmt::format("{} {} the shared memory of block {}, which may have exited by then",
                    actor_name(launch, *visit.op, made.block, made.warp * warp_size + made.lane),
                    verb_of(*visit.op), position_text(launch.grid, owner.index)),
        "A block's shared memory goes when it exits. End the kernel with the cluster's `sync()`.");
  });
}

}  // namespace warplab
