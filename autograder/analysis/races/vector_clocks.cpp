#include "analysis/races/vector_clocks.hpp"

#include <algorithm>
#include <utility>

namespace warplab {
namespace {

std::uint64_t key_of(std::uint64_t block, int warp) {
  return block * (VectorClocks::Entry::every_warp + 1) + warp;
}

bool covers(const VectorClocks::Entry& entry, const Moment& moment) {
  return moment.time < entry.time && moment.block == entry.block &&
         (entry.warp == moment.warp || entry.warp == VectorClocks::Entry::every_warp) &&
         has_lane(entry.lanes, moment.lane);
}

}  // namespace

void VectorClocks::clear() {
  nodes_.assign(1, {});
  recent_ = {};
  for (Walk& walk : walks_) walk.clock = zero;
}

VectorClocks::Clock VectorClocks::add(const Node& node) {
  Clock& recent = recent_[(31 * node.left + 7 * node.right + node.entry.time) % recent_.size()];
  if (nodes_[recent] != node) {
    recent = static_cast<Clock>(nodes_.size());
    nodes_.push_back(node);
  }
  return recent;
}

VectorClocks::Clock VectorClocks::with(Clock clock, const Entry& entry) {
  return add({clock, zero, entry, std::max(entry.time, nodes_[clock].latest)});
}

VectorClocks::Clock VectorClocks::join(Clock a, Clock b) {
  if (a < b) std::swap(a, b);
  if (b == zero || a == b || nodes_[a].left == b || nodes_[a].right == b) return a;
  return add({a, b, {}, std::max(nodes_[a].latest, nodes_[b].latest)});
}

VectorClocks::Walk& VectorClocks::walk_from(Clock clock) {
  if (walks_[newest_walk_].clock == clock) return walks_[newest_walk_];
  for (Walk& walk : walks_) {
    if (walk.clock == clock) return walk;
  }
  newest_walk_ = (newest_walk_ + 1) % walks_.size();
  return walks_[newest_walk_] = {clock, zero, {{nodes_[clock].latest, clock}}, {}};
}

const VectorClocks::Entry* VectorClocks::covering(Clock clock, const Moment& moment) {
  if (moment.time >= nodes_[clock].latest) return nullptr;
  Walk& walk = walk_from(clock);
  for (const int warp : {moment.warp, Entry::every_warp}) {
    const auto [first, last] = walk.entries.equal_range(key_of(moment.block, warp));
    for (auto known = first; known != last; ++known) {
      if (covers(*known->second, moment)) return known->second;
    }
  }
  // Nodes leave the heap in falling order, so the copies of one are neighbours.
  while (!walk.frontier.empty() && moment.time < walk.frontier.front().first) {
    std::ranges::pop_heap(walk.frontier);
    const Clock next = walk.frontier.back().second;
    walk.frontier.pop_back();
    if (std::exchange(walk.last_visited, next) == next) continue;
    const Node& node = nodes_[next];
    for (const Clock parent : {node.left, node.right}) {
      if (parent == zero) continue;
      walk.frontier.emplace_back(nodes_[parent].latest, parent);
      std::ranges::push_heap(walk.frontier);
    }
    const Entry& entry = node.entry;
    if (entry.time == 0) continue;
    const std::uint64_t key = key_of(entry.block, entry.warp);
    const auto [first, last] = walk.entries.equal_range(key);
    const bool is_news = std::none_of(first, last, [&](const auto& known) {
      return known.second->time >= entry.time && (entry.lanes & ~known.second->lanes) == 0;
    });
    if (is_news) walk.entries.emplace(key, &entry);
    if (covers(entry, moment)) return &entry;
  }
  return nullptr;
}

}  // namespace warplab
