#include "analysis/flow/control_flow.hpp"

namespace warplab {

using sim::Action;

std::vector<Stretch> loops_of(const sim::Kernel& kernel) {
  std::vector<Stretch> loops;
  for (int at = 0; at < std::ssize(kernel.ops); ++at) {
    const sim::Op& op = kernel.ops[at];
    if (op.action == Action::branch && op.target <= at) loops.push_back({op.target, at});
  }
  return loops;
}

std::vector<const sim::Op*> exits_of(const sim::Kernel& kernel, Stretch loop) {
  const auto leaves = [&](const sim::Op& op) {
    return op.action == Action::exit || (op.action == Action::branch && !loop.holds(op.target));
  };
  std::vector<const sim::Op*> exits;
  for (int at = loop.first; at < loop.last; ++at) {
    const sim::Op& op = kernel.ops[at];
    const sim::Op& next = kernel.ops[at + 1];
    if (op.guarded && (leaves(op) || (!next.guarded && leaves(next)))) exits.push_back(&op);
  }
  return exits;
}

std::vector<bool> reachable_from(const sim::Kernel& kernel, const sim::Op& start) {
  std::vector<bool> reached(kernel.ops.size());
  for (std::vector open{kernel.index_of(start) + 1}; !open.empty();) {
    const std::size_t at = open.back();
    open.pop_back();
    if (at >= reached.size() || reached[at]) continue;
    reached[at] = true;
    const sim::Op& op = kernel.ops[at];
    if (op.action == Action::branch) open.push_back(op.target);
    const bool leaves = op.action == Action::branch || op.action == Action::jump ||
                        op.action == Action::exit || op.action == Action::trap;
    if (op.guarded || !leaves) open.push_back(at + 1);
  }
  return reached;
}

}  // namespace warplab
