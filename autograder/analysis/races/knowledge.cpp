#include "analysis/races/knowledge.hpp"

#include <algorithm>
#include <utility>

namespace warplab {

void Knowledge::clear() {
  nodes_.assign(1, {});
  for (Walk& walk : walks_) walk.clocks = {};
}

Knowledge::Clock Knowledge::with(Clock clock, Party party, Time time) {
  nodes_.push_back({clock, nothing, party, time, std::max(time, nodes_[clock].latest)});
  return static_cast<Clock>(nodes_.size() - 1);
}

Knowledge::Clock Knowledge::join(Clock a, Clock b) {
  if (a < b) std::swap(a, b);
  if (b == nothing || a == b || nodes_[a].left == b || nodes_[a].right == b) return a;
  nodes_.push_back({a, b, 0, 0, std::max(nodes_[a].latest, nodes_[b].latest)});
  return static_cast<Clock>(nodes_.size() - 1);
}

Knowledge::Walk& Knowledge::walk_from(std::array<Clock, 2> clocks) {
  if (walks_[newest_walk_].clocks == clocks) return walks_[newest_walk_];
  for (Walk& walk : walks_) {
    if (walk.clocks == clocks) return walk;
  }
  newest_walk_ = (newest_walk_ + 1) % walks_.size();
  Walk& walk = walks_[newest_walk_] = {clocks};
  for (const Clock clock : clocks) walk.frontier.emplace(nodes_[clock].latest, clock);
  return walk;
}

bool Knowledge::covers(std::array<Clock, 2> clocks, std::uint64_t block, int warp, int lane,
                       Time time) {
  if (clocks == std::array{nothing, nothing}) return false;
  Walk& walk = walk_from(clocks);
  const std::array parties{thread(block, warp, lane), whole_warp(block, warp), whole_block(block)};
  for (const Party party : parties) {
    const auto fact = walk.facts.find(party);
    if (fact != walk.facts.end() && time < fact->second) return true;
  }
  // Nodes leave the queue in falling order, so the copies of one are neighbours.
  while (!walk.frontier.empty() && time < walk.frontier.top().first) {
    const Clock clock = walk.frontier.top().second;
    walk.frontier.pop();
    if (std::exchange(walk.last_visited, clock) == clock) continue;
    const Node& node = nodes_[clock];
    for (const Clock parent : {node.left, node.right}) {
      if (parent != nothing) walk.frontier.emplace(nodes_[parent].latest, parent);
    }
    if (node.time == 0) continue;
    walk.facts[node.party] = std::max(walk.facts[node.party], node.time);
    if (time < node.time && std::ranges::count(parties, node.party) != 0) return true;
  }
  return false;
}

}  // namespace warplab
