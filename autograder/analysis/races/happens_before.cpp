#include "analysis/races/happens_before.hpp"

#include <algorithm>
#include <utility>

namespace warplab {
namespace {

using sim::LanesOf;

/// Calls `use` with each word of an access, and the neighbouring lanes that share it.
template <typename Use>
void for_each_word(const sim::Access& access, Use use) {
  for (const auto& [region, lanes] : access.pieces) {
    for (Mask rest = lanes; rest != 0;) {
      const std::uint64_t offset = access.offsets[sim::first_lane(rest)];
      Mask run = 0;
      for (; rest != 0 && access.offsets[sim::first_lane(rest)] == offset; rest &= rest - 1)
        run |= lane_bit(sim::first_lane(rest));
      use(region->data + offset, run);
    }
  }
}

}  // namespace

void HappensBefore::on_launch(const sim::Grid& grid) {
  roles_ = &cache_.of(grid.kernel);
  clocks_.clear();
  flags_.clear();
  counted_barriers_.clear();
  mbarriers_.clear();
  products_.clear();
  jobs_.clear();
}

void HappensBefore::on_block_start(sim::Block& block) {
  barriers_.resize(std::max<std::size_t>(barriers_.size(), block.slot + 1));
  warps_.resize(std::max<std::size_t>(warps_.size(), block.warps.back().slot + 1));
  barriers_[block.slot] = ++now_;
  for (const sim::Warp& warp : block.warps) {  // Its old times all precede the block's start.
    warps_[warp.slot].lanes_met.clear();
    warps_[warp.slot].groups.clear();
    if (!roles_->starts_jobs) continue;
    warps_[warp.slot].known_jobs = {};
    products_.erase(&warp);
  }
  flags_.erase(flags_.lower_bound(block.shared.data),
               flags_.lower_bound(block.shared.data + block.shared.extent.bytes));
}

Order HappensBefore::order(const Moment& earlier, const sim::Warp& warp, int lane) {
  if (earlier.by_engine) return order_after_job(earlier.time, warp, lane);
  WarpState& state = warps_[warp.slot];
  const bool same_block = earlier.block == warp.block->index;
  if (same_block) {
    if (earlier.time < last_barrier(*warp.block)) return Order::direct;
    if (earlier.warp == warp.index &&
        (earlier.lane == lane || earlier.time < state.all_met ||
         (!state.lanes_met.empty() && earlier.time < state.lanes_met[lane][earlier.lane]))) {
      return Order::direct;
    }
    if (earlier.time < state.horizons[earlier.warp]) return Order::synchronized;
  }
  const Group* const group = group_of(warp, lane);
  if (group == nullptr) return Order::none;
  const Past past = group->view.past;
  if (const auto* entry = clocks_.covering(past.acquired, earlier)) {
    if (same_block && entry->lanes == all_lanes && (warp.live & ~group->lanes) == 0)
      state.horizons[earlier.warp] = entry->time;
    return Order::synchronized;
  }
  return clocks_.covering(past.observed, earlier) != nullptr ? Order::observed : Order::none;
}

const HappensBefore::Group* HappensBefore::group_of(const sim::Warp& warp, int lane) const {
  const std::vector<Group>& groups = warps_[warp.slot].groups;
  const auto group =
      std::ranges::find_if(groups, [&](const Group& it) { return has_lane(it.lanes, lane); });
  return group == groups.end() ? nullptr : &*group;
}

void HappensBefore::change_views(const sim::Warp& warp, Mask lanes,
                                 const std::function<void(View&, Mask)>& change) {
  std::vector<Group>& groups = warps_[warp.slot].groups;
  if (groups.empty()) groups.push_back({all_lanes});
  for (std::size_t at = 0; lanes != 0; ++at) {
    const Mask inside = groups[at].lanes & lanes;
    if (inside == 0) continue;
    lanes &= ~inside;
    View view = groups[at].view;
    change(view, inside);
    groups[at].lanes &= ~inside;
    const auto equal = std::ranges::find(groups, view, &Group::view);
    if (equal != groups.end()) {
      equal->lanes |= inside;
    } else {
      groups.push_back({inside, view});
    }
  }
  std::erase_if(groups, [](const Group& group) { return group.lanes == 0; });
}

HappensBefore::Past HappensBefore::join(Past a, Past b) {
  return {clocks_.join(a.acquired, b.acquired), clocks_.join(a.observed, b.observed),
          clocks_.join(a.proxied, b.proxied)};
}

HappensBefore::Past HappensBefore::with(Past past, const VectorClocks::Entry& entry) {
  return {clocks_.with(past.acquired, entry), clocks_.with(past.observed, entry), past.proxied};
}

HappensBefore::Past HappensBefore::passed_on(const Release& release, const sim::Warp& warp,
                                             Mask lanes) {
  if (release.time == 0) return release.past;
  return with(release.past, {warp.block->index, warp.index, lanes, release.time});
}

/// Adds what some lanes know and have released to a view that several threads will share.
void HappensBefore::pool(View& pooled, const sim::Warp& warp, Mask lanes) {
  for (const auto& [members, view] : warps_[warp.slot].groups) {
    if ((members & lanes) == 0) continue;
    pooled.past = join(pooled.past, view.past);
    pooled.seen_in_block = clocks_.join(pooled.seen_in_block, view.seen_in_block);
    for (const auto scope : {&View::to_block, &View::to_device}) {
      Past& released = (pooled.*scope).past;
      released = join(released, passed_on(view.*scope, warp, members & lanes));
    }
  }
}

Time HappensBefore::tick(const sim::Warp& warp) {
  return warps_[warp.slot].last_sync = ++now_;
}

/// Adds what barriers and `__syncwarp` have ordered before a lane.
HappensBefore::Past HappensBefore::with_barriers(Past past, const sim::Warp& warp, int lane) {
  const std::uint64_t block = warp.block->index;
  const WarpState& state = warps_[warp.slot];
  const Time barrier = last_barrier(*warp.block);
  past = with(past, {.block = block, .time = barrier});
  if (state.all_met > barrier) past = with(past, {block, warp.index, all_lanes, state.all_met});
  if (state.lanes_met.empty()) return past;
  const sim::Lanes<Time>& met = state.lanes_met[lane];
  for (Mask rest = sim::lanes_where([&](int other) { return met[other] > barrier; }); rest != 0;) {
    const Time time = met[sim::first_lane(rest)];
    const Mask together = sim::lanes_where([&](int other) { return met[other] == time; });
    past = with(past, {block, warp.index, together, time});
    rest &= ~together;
  }
  return past;
}

void HappensBefore::release(const sim::Warp& warp, Mask lanes, bool block_scope) {
  const Time time = tick(warp);
  const auto mark = [&](View& view, Mask alike) {
    view.to_block = {with_barriers(view.past, warp, sim::first_lane(alike)), time};
    if (!block_scope) view.to_device = view.to_block;
  };
  if (warps_[warp.slot].lanes_met.empty()) return change_views(warp, lanes, mark);
  for (const int lane : LanesOf{lanes}) change_views(warp, lane_bit(lane), mark);
}

void HappensBefore::on_fence(sim::Warp& warp, const sim::Op& op, Mask lanes) {
  if (op.ordering.proxy) return pass_proxy_fence(warp, lanes);
  change_views(warp, op.ordering.acquire ? lanes : 0, [&](View& view, Mask) {
    Past& past = view.past;
    past.acquired =
        op.ordering.block_scope ? clocks_.join(past.acquired, view.seen_in_block) : past.observed;
    view.seen_in_block = VectorClocks::zero;
  });
  if (op.ordering.release) release(warp, lanes, op.ordering.block_scope);
}

void HappensBefore::on_access(const sim::Access& access) {
  const sim::Op& op = *access.op;
  if (op.memory.mbarrier) {
    return for_each_word(
        access, [&](const std::uint8_t* word, Mask lanes) { use_mbarrier(access, word, lanes); });
  }
  if (!op.ordering.strong || !roles_->has_strong_reads || op.memory.by_engine()) return;
  if (op.ordering.release) release(*access.warp, access.lanes, op.ordering.block_scope);
  // An atomic passes on what the word held, and a store starts afresh.
  if (op.action == sim::Action::store && !flags_.empty())
    for_each_word(access, [&](const std::uint8_t* word, Mask) { flags_.erase(word); });
  if (op.action != sim::Action::load && !warps_[access.warp->slot].groups.empty()) {
    for_each_word(access,
                  [&](const std::uint8_t* word, Mask lanes) { set_flag(access, word, lanes); });
  }
  const Role& role = (*roles_)[op];
  const bool sees = op.ordering.acquire ||
                    (op.ordering.is_volatile ? role.reads_flag() : role.read != Role::unused);
  if (sees && !flags_.empty()) {
    for_each_word(access,
                  [&](const std::uint8_t* word, Mask lanes) { see_flag(access, word, lanes); });
  }
}

void HappensBefore::set_flag(const sim::Access& access, const std::uint8_t* word, Mask lanes) {
  const sim::Warp& warp = *access.warp;
  for (const auto& [members, view] : warps_[warp.slot].groups) {
    if ((members & lanes) == 0 || view.to_block == Release{}) continue;
    Flag& flag = flags_[word];
    if (access.space == ptx::StateSpace::global) {
      flag.to_device =
          clocks_.join(flag.to_device, passed_on(view.to_device, warp, members & lanes).observed);
      flag.proxied = clocks_.join(flag.proxied, view.to_device.past.proxied);
    }
    const sim::Block& first = warp.block->cluster->blocks.front();
    auto own = std::ranges::find(flag.to_blocks, first.slot, &Flag::InBlock::slot);
    if (own == flag.to_blocks.end()) own = flag.to_blocks.insert(own, {first.slot});
    if (std::exchange(own->block, first.index) != first.index) own->past = {};
    own->past = join(own->past, passed_on(view.to_block, warp, members & lanes));
  }
}

void HappensBefore::see_flag(const sim::Access& access, const std::uint8_t* word, Mask lanes) {
  const auto found = flags_.find(word);
  if (found == flags_.end()) return;
  const Flag& flag = found->second;
  const sim::Block& first = access.warp->block->cluster->blocks.front();
  const auto own = std::ranges::find(flag.to_blocks, first.index, &Flag::InBlock::block);
  const Past in_block = own != flag.to_blocks.end() ? own->past : Past{};
  const Clock all = clocks_.join(in_block.observed, flag.to_device);
  const sim::Ordering& ordering = access.op->ordering;
  change_views(*access.warp, lanes, [&](View& view, Mask) {
    view.past.observed = clocks_.join(view.past.observed, all);
    view.past.proxied =
        clocks_.join(view.past.proxied, clocks_.join(in_block.proxied, flag.proxied));
    Clock& taken = ordering.acquire ? view.past.acquired : view.seen_in_block;
    taken =
        clocks_.join(taken, ordering.acquire && !ordering.block_scope ? all : in_block.acquired);
  });
}

/// A shuffle or a vote does not order the lanes' own accesses. But it is how one lane tells the
/// others that it has seen a flag or passed a fence.
void HappensBefore::share_flags_seen(const sim::Meeting& meeting) {
  if (warps_[meeting.warp->slot].groups.empty()) return;
  View pooled;
  pool(pooled, *meeting.warp, meeting.lanes);
  const Past past = join(pooled.past, pooled.to_block.past);
  change_views(*meeting.warp, meeting.lanes, [&](View& view, Mask) {
    view.past = past;
    view.seen_in_block = pooled.seen_in_block;
  });
}

void HappensBefore::on_meeting(const sim::Meeting& meeting) {
  if (meeting.op().collective != sim::CollectiveKind::sync) return share_flags_seen(meeting);
  const sim::Warp& warp = *meeting.warp;
  WarpState& state = warps_[warp.slot];
  const Time time = tick(warp);
  // Lanes that have exited count as having met the others only if the mask names them.
  if (meeting.lanes == warp.live && meeting.members == all_lanes) {
    state.all_met = state.horizons[warp.index] = time;
  } else {
    state.lanes_met.resize(warp_size);
    sim::Lanes<Time> together{};
    for (const int lane : LanesOf{meeting.lanes}) {
      std::ranges::transform(together, state.lanes_met[lane], together.begin(), std::ranges::max);
    }
    for (const int lane : LanesOf{meeting.lanes}) together[lane] = time;
    for (const int lane : LanesOf{meeting.lanes}) state.lanes_met[lane] = together;
  }
  if (state.groups.empty()) return;
  View pooled;
  pool(pooled, warp, meeting.lanes);
  change_views(warp, meeting.lanes, [&](View& view, Mask) { view = pooled; });
}

void HappensBefore::on_counted_arrival(const sim::Arrival& arrival, const sim::Barrier& barrier) {
  const sim::Warp& warp = *arrival.warp;
  if (arrival.op->queue == sim::Engine::tensor) return;
  View& pooled = counted_barriers_[&barrier];
  pool(pooled, warp, arrival.lanes);
  const Mask lanes = arrival.lanes == warp.live ? all_lanes : arrival.lanes;
  pooled.past = with(pooled.past, {warp.block->index, warp.index, lanes, tick(warp)});
  // Threads that have exited may have done something before the block's last barrier.
  const Mask followed = lanes != all_lanes                          ? lanes
                        : &barrier == &warp.block->cluster->barrier ? 1
                                                                    : 0;
  for (const int lane : LanesOf{followed}) pooled.past = with_barriers(pooled.past, warp, lane);
}

void HappensBefore::on_barrier(sim::Block& block, const sim::Barrier& barrier) {
  if (barrier.threads != 0) {
    const View pooled = std::exchange(counted_barriers_[&barrier], {});
    for (const auto& [warp, lanes, op] : barrier.arrivals) {
      if (op->barrier == sim::BarrierKind::arrive) continue;
      if (op->queue == sim::Engine::tensor) {  // It passes on the products, and nothing else.
        const Past products = products_of(*warp);
        change_views(*warp, lanes,
                     [&](View& view, Mask) { view.past = join(view.past, products); });
        continue;
      }
      // At a cluster's barrier, lanes may have learnt more since they arrived.
      const bool went_on = op->barrier == sim::BarrierKind::cluster_arrive;
      change_views(*warp, lanes, [&](View& view, Mask) {
        const Past own = std::exchange(view, pooled).past;
        if (went_on) view.past = join(view.past, own);
      });
    }
    return;
  }
  barriers_[block.slot] = ++now_;
  View pooled;
  for (const sim::Warp& warp : block.warps) pool(pooled, warp, all_lanes);
  if (pooled == View{}) return;
  for (const sim::Warp& warp : block.warps) warps_[warp.slot].groups = {{all_lanes, pooled}};
}

}  // namespace warplab
