#pragma once

#include <set>
#include <vector>

#include "forecast/listing.hpp"
#include "forecast/sampling/sample.hpp"

namespace warplab::forecast {

/// Machine code in basic blocks, each with the marks by which a trace of the PTX shows it to have
/// run.
///
/// An instruction with an effect is a sure mark. A stretch of PTX with none is marked by the
/// instruction of its own that ptxas has copied most often, which counts the rounds of a loop that
/// it has unrolled. That is less sure, since ptxas may move it.
struct CodeGraph {
  CodeGraph(const Listing& listing, const KernelCode& code);

  struct Mark {
    int instruction = 0;      ///< Of the PTX. For a stretch, its first.
    bool guarded = false;     ///< It need not have run.
    std::vector<int> pieces;  ///< In the listing. ptxas may split an access. None for a stretch.
  };

  struct Node {
    int first = 0;  ///< In the listing.
    int end = 0;
    std::vector<Mark> marks;
    std::vector<int> next;
    int callee = -1;  ///< It returns to the node after this one.
    bool returns = false;
    bool exits = false;
  };

  std::vector<Node> nodes;
  /// For each instruction of the PTX, the nodes that have a mark of its effect,
  std::vector<std::vector<int>> effect_nodes;
  std::vector<std::vector<int>> stretch_nodes;  ///< and of the stretch that it starts.
  std::set<int> widened;     ///< The accesses of the PTX that ptxas has merged with others.
  std::vector<int> sources;  ///< For each machine instruction, that of the PTX, or -1.
};

Effect effect_of(const MachineInstruction& instruction);

}  // namespace warplab::forecast
