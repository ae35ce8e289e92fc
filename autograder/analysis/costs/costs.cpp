#include "analysis/costs/costs.hpp"

#include <tuple>

#include "analysis/ptxas/atomic_styles.hpp"

namespace warplab {
namespace {

constexpr std::array all_spaces{Space::global, Space::shared, Space::local};

Operation operation_of(const sim::Op& op) {
  if (op.action == sim::Action::load) return Operation::load;
  return op.action == sim::Action::store ? Operation::store : Operation::atomic;
}

/// The example to show is the one with the most excess, and of those the one with the most lanes.
std::pair<int, int> badness(int cost, int ideal, Mask lanes) {
  return {cost - ideal, std::popcount(lanes)};
}

std::pair<int, int> badness(const Example& example) {
  return badness(example.cost, example.ideal, example.request.lanes);
}

/// Makes global addresses offsets in their arrays, which start on a cache line.
Request as_offsets(Request request, const sim::Access& access) {
  if (request.space != Space::global) return request;
  for (const auto& [region, lanes] : access.pieces) {
    const Address start = region->extent.address / cache_line_bytes * cache_line_bytes;
    for (const int lane : sim::LanesOf{lanes}) request.addresses[lane] -= start;
  }
  return request;
}

Finding spill_advice(const sim::Kernel& kernel, int bytes) {
  return {.kind = Kind::local_memory,
          .where = kernel.site->where,
          .message = fmt::format("`{}` needs more registers than it may have, so each thread "
                                 "spills {} bytes to local memory",
                                 kernel.name, bytes),
          .suggestion = "Keep fewer values alive at once, or loosen its launch bounds.",
          .advice = true};
}

}  // namespace

void Costs::restart() {
  spills_.clear();
  for (auto& [kernel, ops] : kernels_) {
    for (OpCosts& costs : ops) costs.tallies.clear();
  }
}

void Costs::on_launch(const sim::Grid& grid) {
  kernel_ = &grid.kernel;
  const Symbol& symbol = grid.launch.kernel;
  const KernelResources& resources = program_.modules.at(symbol.module).kernels.at(symbol.name);
  stack_in_memory_ = resources.stack_bytes > 0;
  if (resources.spill_bytes > 0 && kernel_->site->own)
    add_finding(spills_, spill_advice(*kernel_, resources.spill_bytes));
  ops_ = &kernels_[kernel_];
  if (!ops_->empty()) return;
  const auto merges = merged_accesses(grid.kernel);
  auto styles = atomic_styles(grid.kernel);
  for (const sim::Op& op : grid.kernel.ops) {
    const auto merge = merges.find(op.instruction);
    ops_->push_back({merge == merges.end() ? std::nullopt : std::optional(merge->second),
                     styles[op.instruction],
                     {}});
  }
}

void Costs::on_access(const sim::Access& access) {
  const sim::Op& op = *access.op;
  const bool shared = access.space == ptx::StateSpace::shared;
  const bool local = access.space == ptx::StateSpace::local;
  if (access.pieces.empty() || op.memory.plumbing) return;
  if (local ? !stack_in_memory_ : !shared && access.space != ptx::StateSpace::global) return;

  OpCosts& costs = (*ops_)[kernel_->index_of(op)];
  Request request{shared  ? Space::shared
                  : local ? Space::local
                          : Space::global,
                  operation_of(op), access.bytes, access.lanes & ~access.stray & ~access.misaligned,
                  shared ? access.offsets : access.addresses};
  if (!costs.merge) return count(request, access, costs);
  std::int64_t shifted = 0;
  for (const auto& [width, shift] : costs.merge->requests) {
    request.width = width;
    if (shift != shifted) {
      for (Address& address : request.addresses) address += shift - shifted;
    }
    shifted = shift;
    count(request, access, costs);
  }
}

void Costs::count(const Request& request, const sim::Access& access, OpCosts& costs) {
  const RequestCost paid = cost_of(request, costs.style);
  costs.tallies.resize(all_spaces.size());
  Tally& tally = costs.tallies[static_cast<std::size_t>(request.space)];
  ++tally.traffic.requests;
  tally.traffic.cost += paid.cost;
  tally.traffic.ideal += paid.ideal;
  tally.traffic.cache_lines += paid.cache_lines;
  tally.traffic.bytes += static_cast<std::uint64_t>(request.width) * std::popcount(request.lanes);
  const std::pair place{access.warp->block->index, access.warp->index};
  const auto bad = badness(paid.cost, paid.ideal, request.lanes);
  if (bad > badness(tally.worst) || (bad == badness(tally.worst) && place < tally.worst_warp)) {
    tally.worst_warp = place;
    tally.worst = {sim::warp_name(*access.warp), as_offsets(request, access), paid.cost,
                   paid.ideal};
  }
}

std::vector<LineCost> Costs::lines() const {
  std::map<std::tuple<SourceLine, Space, Operation>, LineCost> sums;
  // Of equally bad requests the first is the easiest to follow. With no ties, runs agree.
  const auto outranks = [](const Example& one, const Example& other) {
    return std::tuple(badness(one), other.warp, other.request.addresses) >
           std::tuple(badness(other), one.warp, one.request.addresses);
  };
  for (const auto& [kernel, ops] : kernels_) {
    for (const sim::Op& op : kernel->ops) {
      const OpCosts& costs = ops[kernel->index_of(op)];
      for (const auto& [traffic, worst, warp] : costs.tallies) {
        if (traffic.requests == 0) continue;
        const LineCost empty{op.site->where, worst.request.space, worst.request.operation};
        LineCost& line =
            sums.try_emplace({empty.where, empty.space, empty.operation}, empty).first->second;
        line.traffic += traffic;
        // Whether an array stays in registers, and how far a loop is unrolled, depend on the GPU.
        line.upper_bound |= line.space == Space::local || (costs.merge && costs.merge->may_widen);
        if (outranks(worst, line.worst)) line.worst = worst;
      }
    }
  }
  std::vector<LineCost> lines;
  lines.reserve(sums.size());
  for (const auto& [key, line] : sums) lines.push_back(line);
  return lines;
}

}  // namespace warplab
