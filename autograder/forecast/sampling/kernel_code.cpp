#include "forecast/sampling/kernel_code.hpp"

#include <algorithm>

#include "analysis/ptxas/request_styles.hpp"

namespace warplab::forecast {
namespace {

using sim::Action;

Effect effect_of(const sim::Op& op) {
  if (op.memory.plumbing || op.memory.by_engine() || op.ordering.proxy) return Effect::none;
  if (op.memory.mbarrier && op.action == Action::store) return Effect::none;
  if (op.memory.mbarrier) return op.action == Action::load ? Effect::wait : Effect::signal;
  switch (op.action) {
    case Action::load: return Effect::load;
    case Action::store: return Effect::store;
    case Action::atomic: return Effect::atomic;
    case Action::copy_async: return Effect::copy;
    case Action::copy_bulk: return Effect::bulk_copy;
    case Action::start_product: return Effect::product;
    case Action::barrier: return Effect::barrier;
    case Action::fence: return Effect::fence;
    case Action::collective:
      return sim::is_shuffle(op.collective) ? Effect::collective : Effect::none;
    default: return Effect::none;
  }
}

/// As Nsight Compute's roofline counts: sums, products, and both at once.
int flops_of(const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  const bool fused = opcode == "fma" || opcode == "mad";
  if (!fused && opcode != "add" && opcode != "sub" && opcode != "mul") return 0;
  const std::vector<ptx::Type> types = instruction.types();
  if (types.empty() || !types.back().is_float()) return 0;
  return (fused ? 2 : 1) * (types.back().packed ? 2 : 1);
}

}  // namespace

IndexedKernel::IndexedKernel(const sim::Kernel& kernel, const Symbol& symbol)
    : ops(kernel.ops.size()) {
  *code = {symbol, kernel.site->where, kernel.shared.static_bytes};
  const auto start_at = [&](std::size_t at) {
    if (at < ops.size()) ops[at].starts_stretch = true;
  };
  start_at(0);
  start_at(kernel.start);
  for (const auto& [address, target] : kernel.jump_targets) start_at(target);
  for (const sim::Op& op : kernel.ops) {
    if (op.action == Action::branch) start_at(op.target);
    if (op.action == Action::branch || op.action == Action::jump || op.action == Action::exit)
      start_at(kernel.index_of(op) + 1);
  }

  auto styles = request_styles(kernel);
  std::vector<PtxInstruction>& instructions = code->instructions;
  OpFacts* stretch = nullptr;
  const ptx::Instruction* last = nullptr;
  for (const sim::Op& op : kernel.ops) {
    OpFacts& facts = ops[kernel.index_of(op)];
    if (facts.starts_stretch) {
      stretch = &facts;
      facts.instruction = static_cast<int>(instructions.size());
    }
    if (std::exchange(last, op.instruction) != op.instruction || facts.starts_stretch) {
      instructions.push_back({.line = op.instruction != nullptr ? op.instruction->line : 0,
                              .where = op.site != nullptr ? op.site->where : SourceLine{},
                              .stretch = stretch->instruction,
                              .style = styles[op.instruction]});
      ++stretch->instructions;
      if (op.instruction != nullptr) stretch->flops += flops_of(*op.instruction);
    }
    if (op.action == Action::matrix) stretch->flops += 2 * op.matrix.multiply_adds() / warp_size;
    facts.instruction = static_cast<int>(instructions.size()) - 1;
    PtxInstruction& own = instructions.back();
    const Effect effect = effect_of(op);
    if (own.effect == Effect::none) own.effect = effect;
    facts.has_effect = effect >= Effect::barrier;
    code->uses_tensor_cores |= op.action == Action::matrix && op.matrix.multiply_adds() != 0;
    if (op.memory.mbarrier || op.memory.by_engine()) continue;
    own.width = std::max(own.width, op.memory.bytes());
    own.strong = own.strong || op.ordering.strong;
    own.fetches = own.fetches || op.fetches;
  }
}

}  // namespace warplab::forecast
