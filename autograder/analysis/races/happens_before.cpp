#include "analysis/races/happens_before.hpp"

#include <algorithm>
#include <utility>

namespace warplab {

using sim::LanesOf;

void HappensBefore::on_launch(const sim::Grid& /*grid*/) {
  knowledge_.clear();
  flags_.clear();
  counted_barriers_.clear();
}

void HappensBefore::on_block_start(sim::Block& block) {
  blocks_.resize(std::max<std::size_t>(blocks_.size(), block.slot + 1));
  warps_.resize(std::max<std::size_t>(warps_.size(), block.warps.back().slot + 1));
  blocks_[block.slot] = {++now_, {}};
  for (const sim::Warp& warp : block.warps) warps_[warp.slot] = {};
  flags_.erase(flags_.lower_bound(block.shared.data),
               flags_.lower_bound(block.shared.data + block.shared.extent.bytes));
}

bool HappensBefore::ordered(const Moment& earlier, const sim::Warp& warp, int lane) {
  const BlockState& block = blocks_[warp.block->slot];
  const WarpState& state = warps_[warp.slot];
  if (earlier.block == warp.block->index) {
    if (earlier.time < block.barrier) return true;
    if (earlier.warp == warp.index &&
        (earlier.lane == lane || earlier.time < state.all_met ||
         (!state.lanes_met.empty() && earlier.time < state.lanes_met[lane][earlier.lane]))) {
      return true;
    }
  }
  const Clock own = state.views.empty() ? Knowledge::nothing : state.views[lane].acquired;
  return knowledge_.covers({own, block.view.acquired}, earlier.block, earlier.warp, earlier.lane,
                           earlier.time);
}

HappensBefore::View& HappensBefore::view(const sim::Warp& warp, int lane) {
  std::vector<View>& views = warps_[warp.slot].views;
  views.resize(warp_size);
  return views[lane];
}

void HappensBefore::merge(View& into, const View& other) {
  for (const auto part :
       {&View::acquired, &View::pending, &View::released, &View::released_nearby}) {
    into.*part = knowledge_.join(into.*part, other.*part);
  }
}

Time HappensBefore::tick(const sim::Warp& warp) {
  return warps_[warp.slot].last_sync = ++now_;
}

/// All that is ordered before what a lane does from `time` on.
HappensBefore::Clock HappensBefore::past_of(const sim::Warp& warp, int lane, Time time) {
  const std::uint64_t index = warp.block->index;
  const BlockState& block = blocks_[warp.block->slot];
  const WarpState& state = warps_[warp.slot];
  Clock clock = knowledge_.join(view(warp, lane).acquired, block.view.acquired);
  clock = knowledge_.with(clock, Knowledge::whole_block(index), block.barrier);
  if (state.all_met > block.barrier) {
    clock = knowledge_.with(clock, Knowledge::whole_warp(index, warp.index), state.all_met);
  }
  for (int other = 0; other < std::ssize(state.lanes_met); ++other) {
    const Time met = state.lanes_met[lane][other];
    if (met > block.barrier)
      clock = knowledge_.with(clock, Knowledge::thread(index, warp.index, other), met);
  }
  return knowledge_.with(clock, Knowledge::thread(index, warp.index, lane), time);
}

void HappensBefore::release(const sim::Warp& warp, Mask lanes, bool block_scope) {
  const Time time = tick(warp);
  for (const int lane : LanesOf{lanes}) {
    const Clock past = past_of(warp, lane, time);
    view(warp, lane).released_nearby = past;
    if (!block_scope) view(warp, lane).released = past;
  }
}

void HappensBefore::on_fence(sim::Warp& warp, const sim::Op& op, Mask lanes) {
  for (const int lane : LanesOf{op.ordering.acquire ? lanes : 0}) {
    View& own = view(warp, lane);
    own.acquired = knowledge_.join(knowledge_.join(own.acquired, own.pending),
                                   blocks_[warp.block->slot].view.pending);
    own.pending = Knowledge::nothing;
  }
  if (op.ordering.release) release(warp, lanes, op.ordering.block_scope);
}

void HappensBefore::on_access(const sim::Access& access) {
  const sim::Ordering& ordering = access.op->ordering;
  const sim::Warp& warp = *access.warp;
  if (!ordering.strong) return;
  if (ordering.release) release(warp, access.lanes, ordering.block_scope);
  const bool has_news =
      !warps_[warp.slot].views.empty() || blocks_[warp.block->slot].view.released_nearby != 0;
  if (!has_news && flags_.empty()) return;
  for (const auto& [region, lanes] : access.pieces) {
    for (const int lane : LanesOf{lanes})
      use_flag(access, region->data + access.offsets[lane], lane);
  }
}

void HappensBefore::use_flag(const sim::Access& access, const std::uint8_t* word, int lane) {
  const sim::Op& op = *access.op;
  const std::uint64_t block = access.warp->block->index;
  const auto known = flags_.find(word);
  Flag flag = known == flags_.end() || op.action == sim::Action::store ? Flag{} : known->second;
  if (flag.block != block) flag = {flag.everywhere, Knowledge::nothing, block};

  View& own = view(*access.warp, lane);
  Clock& learned =
      op.ordering.acquire || op.action == sim::Action::atomic ? own.acquired : own.pending;
  learned = knowledge_.join(knowledge_.join(learned, flag.nearby), flag.everywhere);
  if (op.action == sim::Action::load) return;

  const View& shared = blocks_[access.warp->block->slot].view;
  flag.everywhere =
      knowledge_.join(flag.everywhere, knowledge_.join(own.released, shared.released));
  if (own.released_nearby != own.released)
    flag.nearby = knowledge_.join(flag.nearby, own.released_nearby);
  if (flag.everywhere != 0 || flag.nearby != 0 || known != flags_.end()) flags_[word] = flag;
}

/// A shuffle or a vote does not order the lanes' own accesses. But it is how one lane tells the
/// others that it has seen a flag or passed a fence, as in the collectives of cooperative groups.
void HappensBefore::share_flags_seen(const sim::Meeting& meeting) {
  std::vector<View>& views = warps_[meeting.warp->slot].views;
  if (views.empty()) return;
  View seen;
  for (const int lane : LanesOf{meeting.lanes}) {
    const View& own = views[lane];
    merge(seen, {knowledge_.join(own.acquired, own.released_nearby), own.pending});
  }
  for (const int lane : LanesOf{meeting.lanes}) {
    views[lane].acquired = seen.acquired;
    views[lane].pending = seen.pending;
  }
}

void HappensBefore::on_meeting(const sim::Meeting& meeting) {
  if (meeting.op().collective != sim::CollectiveKind::sync) return share_flags_seen(meeting);
  WarpState& state = warps_[meeting.warp->slot];
  const Time time = tick(*meeting.warp);
  // Lanes that have exited count as having met the others only if the mask names them.
  if (meeting.lanes == meeting.warp->live && meeting.members == all_lanes) {
    state.all_met = time;
  } else {
    state.lanes_met.resize(warp_size);
    sim::Lanes<Time> together{};
    for (const int lane : LanesOf{meeting.lanes}) {
      std::ranges::transform(together, state.lanes_met[lane], together.begin(), std::ranges::max);
    }
    for (const int lane : LanesOf{meeting.lanes}) together[lane] = time;
    for (const int lane : LanesOf{meeting.lanes}) state.lanes_met[lane] = together;
  }
  if (state.views.empty()) return;
  View together;
  for (const int lane : LanesOf{meeting.lanes}) merge(together, state.views[lane]);
  for (const int lane : LanesOf{meeting.lanes}) state.views[lane] = together;
}

void HappensBefore::on_counted_arrival(const sim::Arrival& arrival, const sim::Barrier& barrier) {
  const sim::Warp& warp = *arrival.warp;
  const Time time = tick(warp);
  Clock& clock = counted_barriers_[&barrier];
  if (arrival.lanes == warp.live) {
    clock = knowledge_.with(clock, Knowledge::whole_warp(warp.block->index, warp.index), time);
  }
  Clock previous = ~Clock{0};
  for (const int lane : LanesOf{arrival.lanes}) {
    const Clock acquired = view(warp, lane).acquired;
    if (arrival.lanes != warp.live || acquired != previous)
      clock = knowledge_.join(clock, past_of(warp, lane, time));
    previous = acquired;
  }
}

void HappensBefore::on_barrier(sim::Block& block, const sim::Barrier& barrier) {
  if (barrier.threads != 0) {
    const Clock clock = std::exchange(counted_barriers_[&barrier], Knowledge::nothing);
    for (const auto& [warp, lanes, op] : barrier.arrivals) {
      if (op->barrier == sim::BarrierKind::arrive) continue;
      for (const int lane : LanesOf{lanes}) view(*warp, lane).acquired = clock;
    }
    return;
  }
  BlockState& state = blocks_[block.slot];
  state.barrier = ++now_;
  for (const sim::Warp& warp : block.warps) {
    for (const View& own : warps_[warp.slot].views) merge(state.view, own);
    warps_[warp.slot].views.clear();
  }
}

}  // namespace warplab
