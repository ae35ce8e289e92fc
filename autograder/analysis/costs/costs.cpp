#include "analysis/costs/costs.hpp"

#include <algorithm>
#include <tuple>

#include "analysis/costs/retries.hpp"
#include "analysis/ptxas/request_styles.hpp"

namespace warplab {
namespace {

constexpr std::size_t most_identities = 16;

/// A kernel's arguments lie in constant memory too.
Space space_of(const sim::Access& access) {
  if (access.space == ptx::StateSpace::global) return Space::global;
  if (access.space == ptx::StateSpace::shared) return Space::shared;
  return access.space == ptx::StateSpace::local ? Space::local : Space::constant;
}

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

/// Makes global and constant addresses offsets in their arrays, which start on a cache line.
Request as_offsets(Request request, const sim::Access& access) {
  if (request.space == Space::shared || request.space == Space::local) return request;
  for (const auto& [region, lanes] : access.pieces) {
    const Address start = region->extent.address / cache_line_bytes * cache_line_bytes;
    for (const int lane : sim::LanesOf{lanes}) request.addresses[lane] -= start;
  }
  return request;
}

/// For each op: whether it is cuRAND's code, or a load whose value that code takes.
std::vector<bool> ops_of_generators(const sim::Kernel& kernel) {
  const auto is_curand = [](const sim::Op& op) {
    return op.site->inlining.find("/curand_kernel.h:") != std::string::npos;
  };
  std::set<std::uint32_t> taken;
  for (const sim::Op& op : kernel.ops) {
    if (!is_curand(op)) continue;
    for (const sim::Register input : op.inputs) taken.insert(input.row);
  }
  std::vector<bool> found;
  for (const sim::Op& op : kernel.ops) {
    const auto is_taken = [&](sim::Register output) { return taken.contains(output.row); };
    found.push_back(is_curand(op) || std::ranges::any_of(op.outputs, is_taken));
  }
  return found;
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
  for (OpCosts& costs : *ops_) {
    for (Tally& tally : costs.tallies) tally.identities.clear();
  }
  if (!ops_->empty()) return;
  const auto merges = merged_accesses(grid.kernel);
  auto styles = request_styles(grid.kernel);
  const std::vector<bool> generators = ops_of_generators(grid.kernel);
  for (const sim::Op& op : grid.kernel.ops) {
    const auto merge = merges.find(op.instruction);
    ops_->push_back({merge == merges.end() ? std::nullopt : std::optional(merge->second),
                     styles[op.instruction], is_looped_swap(grid.kernel, op),
                     generators[ops_->size()]});
  }
}

void Costs::on_access(const sim::Access& access) {
  const sim::Op& op = *access.op;
  const Space space = space_of(access);
  if (access.pieces.empty() || (op.memory.plumbing && space != Space::constant)) return;
  if (space == Space::local && !stack_in_memory_) return;
  // These reach shared memory by ways of their own, and no choice of lanes changes what they cost.
  if (op.memory.mbarrier || (space == Space::shared && op.memory.by_engine())) return;

  OpCosts& costs = (*ops_)[kernel_->index_of(op)];
  Tally& tally = tally_of(access, space, costs);
  Request request{space, operation_of(op), access.bytes,
                  access.lanes & ~access.stray & ~access.misaligned,
                  space == Space::shared ? access.offsets : access.addresses};
  if (costs.looped_swap)
    tally.retries = tally.retries.value_or(0) + (any_swap_fails(access) ? 1 : 0);
  if (costs.style.loops && space == Space::shared)
    tally.retries = tally.retries.value_or(0) + rounds_repeated(request);
  if (costs.serves_generator) generator_states_.insert(access.pieces[0].region);
  RequestStyle style = costs.style;
  style.is_given |= generator_states_.contains(access.pieces[0].region);
  if (!costs.merge) return count(request, access, style, tally);
  std::int64_t shifted = 0;
  for (const auto& [width, shift] : costs.merge->requests) {
    request.width = width;
    if (shift != shifted) {
      for (Address& address : request.addresses) address += shift - shifted;
    }
    shifted = shift;
    count(request, access, style, tally);
  }
}

Costs::Tally& Costs::tally_of(const sim::Access& access, Space space, OpCosts& costs) {
  const void* const identity = ArrayNames::identity(access);
  for (Tally& tally : costs.tallies) {
    if (tally.space == space && std::ranges::count(tally.identities, identity) != 0) return tally;
  }
  const std::string array = names_.name(access);
  auto tally = std::ranges::find_if(
      costs.tallies, [&](const Tally& it) { return it.space == space && it.array == array; });
  if (tally == costs.tallies.end()) tally = costs.tallies.insert(tally, {space, array});
  // Each thread may have an allocation of its own, and all have one name.
  if (tally->identities.size() == most_identities) tally->identities.clear();
  tally->identities.push_back(identity);
  return *tally;
}

void Costs::count(const Request& request, const sim::Access& access, RequestStyle style,
                  Tally& tally) const {
  if (on_request) on_request(access, request);
  const RequestCost paid = cost_of(request, style);
  ++tally.traffic.requests;
  tally.traffic.cost += paid.cost;
  tally.traffic.ideal += paid.ideal;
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
  std::map<std::tuple<SourceLine, Space, Operation, std::string>, LineCost> sums;
  // Of equally bad requests the first is the easiest to follow. With no ties, runs agree.
  const auto outranks = [](const Example& one, const Example& other) {
    return std::tuple(badness(one), other.warp, other.request.addresses) >
           std::tuple(badness(other), one.warp, one.request.addresses);
  };
  for (const auto& [kernel, ops] : kernels_) {
    for (const sim::Op& op : kernel->ops) {
      const OpCosts& costs = ops[kernel->index_of(op)];
      for (const Tally& tally : costs.tallies) {
        if (tally.traffic.requests == 0) continue;
        const LineCost empty{.where = op.site->where,
                             .space = tally.space,
                             .operation = operation_of(op),
                             .array = tally.array};
        LineCost& line =
            sums.try_emplace({empty.where, empty.space, empty.operation, empty.array}, empty)
                .first->second;
        line.traffic += tally.traffic;
        line.kernel = std::max(line.kernel, kernel->name);
        if (tally.retries) line.retries = line.retries.value_or(0) + *tally.retries;
        // Whether an array stays in registers, and how far a loop is unrolled, depend on the GPU.
        line.upper_bound |= line.space == Space::local || (costs.merge && costs.merge->may_widen);
        if (outranks(tally.worst, line.worst)) line.worst = tally.worst;
      }
    }
  }
  std::vector<LineCost> lines;
  lines.reserve(sums.size());
  for (const auto& [key, line] : sums) lines.push_back(line);
  return lines;
}

}  // namespace warplab
