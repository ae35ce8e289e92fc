#include "forecast/route.hpp"

#include <algorithm>
#include <queue>
#include <tuple>
#include <unordered_set>

namespace warplab::forecast {
namespace {

constexpr int price_of_stretch = 1;
constexpr int price_of_jump = 3;
constexpr int price_of_effect = 4;

/// A way that is so much dearer than one that has come as far is given up.
constexpr int beam = price_of_effect;

/// A node's marks may lie so many signs apart.
constexpr int widest_gap = 6 * price_of_effect;

int price_of(bool is_stretch) {
  return is_stretch ? price_of_stretch : price_of_effect;
}

/// Of leaving a sign unexplained. ptxas may merge an access with its like in the next round of a
/// loop, and that one then has no mark.
int price_of(const Sign& sign, const CodeGraph& graph) {
  return !sign.is_stretch && graph.widened.contains(sign.instruction) ? price_of_stretch
                                                                      : price_of(sign.is_stretch);
}

struct Match {
  int price = 0;
  int end = 0;  // The first sign that it leaves.
};

/// Gives a node's marks to the signs from `first` on, in any order, as far as that pays.
Match match(const CodeGraph& graph, const CodeGraph::Node& node, std::span<const Sign> signs,
            int first, std::vector<int>& partners) {
  partners.assign(node.marks.size(), -1);
  int price = 0;
  for (const CodeGraph::Mark& mark : node.marks)
    price += mark.guarded ? 0 : price_of(mark.pieces.empty());
  Match best{price, first};
  std::size_t first_free = 0;
  for (int at = first; std::cmp_less(at, signs.size()) && first_free < partners.size() &&
                       price <= best.price + std::min(widest_gap, best.price);
       ++at) {
    std::size_t own = first_free;
    while (own < partners.size() &&
           (partners[own] >= 0 ||
            Sign{node.marks[own].instruction, node.marks[own].pieces.empty()} != signs[at]))
      ++own;
    if (own == partners.size()) {
      price += price_of(signs[at], graph);
      continue;
    }
    partners[own] = at;
    while (first_free < partners.size() && partners[first_free] >= 0) ++first_free;
    price -= node.marks[own].guarded ? 0 : price_of(signs[at].is_stretch);
    if (price <= best.price) best = {price, at + 1};
  }
  std::ranges::replace_if(
      partners, [&](int at) { return at >= best.end; }, -1);
  return best;
}

/// Dijkstra's search, over a place in the code and a place among the signs.
class Search {
 public:
  Search(const CodeGraph& graph, std::span<const Sign> signs) : graph_(graph), signs_(signs) {}

  Route run() {
    open_.push({});
    while (!open_.empty()) {
      const State state = open_.top();
      open_.pop();
      if (state.node == gone) return {visits_to(state.before), states_.size()};
      if (is_hopeless(state) || !is_new(state)) continue;
      states_.push_back(state);
      expand(state, static_cast<int>(states_.size()) - 1);
    }
    return {};
  }

 private:
  static constexpr int gone = -1;

  /// A warp is about to run `node`.
  struct State {
    int price = 0;
    int length = 0;
    int node = 0;
    int sign = 0;
    int caller = -1;  // Only the innermost is kept.
    int before = -1;  // The state whose node it ran last.

    bool operator<(const State& other) const {
      return std::tie(other.price, other.length) < std::tie(price, length);
    }
  };

  /// The first to come so far came at the lowest price.
  bool is_hopeless(const State& state) {
    if (std::cmp_less_equal(least_prices_.size(), state.sign))
      least_prices_.resize(state.sign + 1, state.price);
    return state.price > least_prices_[state.sign] + beam;
  }

  bool is_new(const State& state) {
    const std::uint64_t places = graph_.nodes.size() + 1;
    return seen_.insert((state.sign * places + state.node) * places + (state.caller + 1)).second;
  }

  void expand(const State& state, int index) {
    const CodeGraph::Node& node = graph_.nodes[state.node];
    const Match own = match(graph_, node, signs_, state.sign, partners_);
    const State after{state.price + own.price,
                      state.length + node.end - node.first,
                      gone,
                      own.end,
                      state.caller,
                      index};
    const auto go = [&](State next, int to, int price) {
      next.node = to;
      next.price += price;
      open_.push(next);
    };
    const auto jump_from = [&](const State& from) {
      const Sign& next = signs_[from.sign];
      const auto& places = next.is_stretch ? graph_.stretch_nodes : graph_.effect_nodes;
      for (const int place : places[next.instruction]) go(from, place, price_of_jump);
    };
    for (const int next : node.next) go(after, next, 0);
    if (node.callee >= 0)
      go({after.price, after.length, 0, own.end, state.node, index}, node.callee, 0);
    if (node.returns) {
      for (int at = 0; std::cmp_less(at + 1, graph_.nodes.size()); ++at) {
        if (graph_.nodes[at].callee >= 0 && (state.caller < 0 || state.caller == at))
          go({after.price, after.length, 0, own.end, -1, index}, at + 1, 0);
      }
    }
    if (std::cmp_equal(own.end, signs_.size())) {  // A trace may have been cut short.
      go(after, gone, node.exits ? 0 : price_of_jump);
    } else {
      jump_from(after);
    }
    if (std::cmp_less(state.sign, signs_.size())) {
      // Otherwise a node that fits badly would be given up, and all signs after it skipped.
      if (own.price > beam) jump_from(state);
      State skipped = state;
      ++skipped.sign;
      go(skipped, state.node, price_of(signs_[state.sign], graph_));
    }
  }

  std::vector<Visit> visits_to(int last) {
    std::vector<Visit> visits;
    for (int at = last; at >= 0; at = states_[at].before) {
      Visit& visit = visits.emplace_back(Visit{states_[at].node});
      match(graph_, graph_.nodes[visit.node], signs_, states_[at].sign, visit.signs);
    }
    std::ranges::reverse(visits);
    return visits;
  }

  const CodeGraph& graph_;
  std::span<const Sign> signs_;
  std::priority_queue<State> open_;
  std::vector<State> states_;
  std::unordered_set<std::uint64_t> seen_;
  std::vector<int> least_prices_;  // At which each sign has been reached or passed.
  std::vector<int> partners_;
};

}  // namespace

Route route(const CodeGraph& graph, std::span<const Sign> signs) {
  return Search(graph, signs).run();
}

}  // namespace warplab::forecast
