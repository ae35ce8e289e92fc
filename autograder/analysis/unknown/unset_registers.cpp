#include "analysis/unknown/unset_registers.hpp"

#include <algorithm>
#include <functional>
#include <map>

namespace warplab {

// An op follows all that lead to it, loops aside, and going round a loop unsets nothing. So one
// pass finds the rows that are written on every path to each op.
std::vector<sim::Register> unset_registers(const sim::Kernel& kernel) {
  using Rows = std::vector<std::uint8_t>;
  const auto intersect = [](Rows& rows, const Rows& other) {
    std::ranges::transform(rows, other, rows.begin(), std::bit_and{});
  };
  Rows written(kernel.rows);
  written[kernel.stack_pointer.row] = 1;
  for (const auto& [reg, preset] : kernel.presets) written[reg.row] = 1;

  std::map<int, Rows> at_targets;
  std::vector<sim::Register> unset;
  for (int pc = kernel.start; pc < std::ssize(kernel.ops); ++pc) {
    if (const auto arriving = at_targets.extract(pc)) intersect(written, arriving.mapped());
    const sim::Op& op = kernel.ops[pc];
    const auto read = [&](sim::Register reg) {
      if (written[reg.row] == 0 && std::ranges::count(unset, reg) == 0) unset.push_back(reg);
    };
    if (op.guarded) read(op.guard);
    std::ranges::for_each(op.inputs, read);
    for (const sim::Register output : op.outputs) written[output.row] = 1;

    const bool branches = op.action == sim::Action::branch;
    if (branches && op.target > pc)
      intersect(at_targets.try_emplace(op.target, written).first->second, written);
    const bool ends = op.action == sim::Action::exit || op.action == sim::Action::trap;
    if ((branches || ends) && !op.guarded) std::ranges::fill(written, 1);  // Nothing falls through.
  }
  return unset;
}

}  // namespace warplab
