#pragma once

#include <compare>
#include <span>
#include <vector>

#include "forecast/code_graph.hpp"

namespace warplab::forecast {

/// An event of a trace that some mark stands for.
struct Sign {
  int instruction = 0;
  bool is_stretch = false;

  auto operator<=>(const Sign&) const = default;
};

/// A warp runs one node.
struct Visit {
  int node = 0;
  std::vector<int> signs;  ///< For each of its marks, the sign that it stands for, or -1.
};

struct Route {
  std::vector<Visit> visits;
  std::size_t effort = 0;  ///< The states that the search has looked at.
};

/// The way through machine code that best explains a warp's way through the PTX.
///
/// ptxas unrolls loops, turns branches into guards and merges accesses, so the two differ. Of all
/// ways this is the one that leaves the fewest signs and marks without a partner, and then the
/// shortest. Lanes that part take their paths in turn, so at a price it may jump anywhere.
Route route(const CodeGraph& graph, std::span<const Sign> signs);

}  // namespace warplab::forecast
