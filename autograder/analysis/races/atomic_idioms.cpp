#include "analysis/races/atomic_idioms.hpp"

namespace warplab {
namespace {

/// By row: the registers whose value may be copied to what a compare-and-swap expects.
std::vector<bool> expected_by_swaps(const sim::Kernel& kernel) {
  std::vector<bool> expected(kernel.rows);
  for (bool grew = true; grew;) {
    grew = false;
    for (const sim::Op& op : kernel.ops) {
      const bool swaps = op.action == sim::Action::atomic && op.instruction->has("cas");
      const bool copies =
          op.action == sim::Action::compute && expected[op.outputs[0].row] && op.inputs.size() == 1;
      if (!swaps && !copies) continue;
      const std::uint32_t row = op.inputs[swaps ? 1 : 0].row;
      grew = grew || !expected[row];
      expected[row] = true;
    }
  }
  return expected;
}

}  // namespace

std::vector<AtomicIdiom> atomic_idioms(const sim::Kernel& kernel) {
  const std::vector<bool> expected = expected_by_swaps(kernel);
  std::vector<bool> used(kernel.rows);
  for (const sim::Op& op : kernel.ops) {
    for (const sim::Register input : op.inputs) used[input.row] = true;
  }
  std::vector<AtomicIdiom> idioms(kernel.ops.size());
  for (const sim::Op& op : kernel.ops) {
    if (op.outputs.size() != 1) continue;
    const std::uint32_t row = op.outputs[0].row;
    AtomicIdiom& idiom = idioms[kernel.index_of(op)];
    if (op.action == sim::Action::load && expected[row]) idiom = AtomicIdiom::guess;
    if (op.action == sim::Action::atomic && used[row]) idiom = AtomicIdiom::ticket;
  }
  return idioms;
}

}  // namespace warplab
