#pragma once

#include <set>
#include <vector>

#include "analysis/flow/control_flow.hpp"

namespace warplab {

/// Where a kernel's values may come from, read off its ops without running them.
///
/// Values are followed through registers, shuffles, shared variables and the stack. They start at
/// presets, at atomics and at loads of other memory.
class ValueFlow {
 public:
  /// An op's index, which stands for its results. Higher numbers are presets and places in memory.
  using Node = int;
  using Nodes = std::vector<Node>;
  using NodeSet = std::set<Node>;

  explicit ValueFlow(const sim::Kernel& kernel);

  /// Adds to `nodes` those that may have given `reg` the value that `op` reads.
  void add_definitions(Nodes& nodes, const sim::Op& op, sim::Register reg) const;
  [[nodiscard]] Nodes definitions(const sim::Op& op, sim::Register reg) const;

  /// The same for the values that a store or an atomic writes.
  void add_stored(Nodes& nodes, const sim::Op& op) const;

  /// What a node is made from, in one step.
  [[nodiscard]] const Nodes& inputs(Node node) const { return inputs_[node]; }

  /// `nodes`, and all that they are made from by the ops `within`.
  [[nodiscard]] NodeSet sources(Nodes nodes, Stretch within = {}) const;

  /// The same, but a load ends the trail, unless it is from the stack, where calls pass values.
  [[nodiscard]] NodeSet sources_in_registers(Nodes nodes) const;

  /// Whether any of the nodes is a preset of this kind.
  [[nodiscard]] bool has_preset(const NodeSet& nodes, sim::Preset::Source source) const;

  [[nodiscard]] Node node_of(const sim::Op& op) const { return kernel_.index_of(op); }

  /// Null for a node of another kind.
  [[nodiscard]] const sim::Op* op(Node node) const;
  [[nodiscard]] const sim::Preset* preset(Node node) const;

  /// Whether an access is known to be to a shared variable or to the stack.
  [[nodiscard]] bool stays_in_block(const sim::Op& access) const;

  /// Whether an op writes a register that other instructions write too: a variable that a loop
  /// carries, or that is set on several paths.
  [[nodiscard]] bool sets_variable(const sim::Op& op) const;

 private:
  static constexpr Node nowhere = -1;

  [[nodiscard]] bool gives_result(const sim::Op& op) const;
  void find_places();

  template <typename Follow>
  NodeSet walk_back(Nodes open, Follow follow) const;

  const sim::Kernel& kernel_;
  Node first_preset_;
  Node first_variable_;
  Node stack_;
  std::vector<Nodes> writers_;  // By row.
  std::vector<Nodes> inputs_;   // By node.
  Nodes places_;                // By node: the place that it points into, or accesses.
};

}  // namespace warplab
