#include "analysis/races/discarded_loads.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <set>
#include <utility>

#include "analysis/tracers.hpp"

namespace warplab {

using sim::Action;

/// Whether an op only makes results of its inputs. A matrix product counts as a use.
static bool passes_on(const sim::Op& op) {
  return op.action == Action::compute ||
         (op.action == Action::matrix && op.matrix.kind != sim::MatrixForm::product);
}

// One pass from the end finds, at each op, the registers that every path from there uses.
void mark_discardable_loads(const ValueFlow& flow, KernelRoles& roles) {
  using Rows = std::set<std::uint32_t>;
  const std::vector<sim::Op>& ops = roles.kernel.ops;
  std::map<int, Rows> at_targets;
  for (const sim::Op& op : ops) {
    if (op.action == Action::branch) at_targets[op.target];
  }
  Rows used;
  for (int at = std::ssize(ops) - 1; at >= 0; --at) {
    const sim::Op& op = ops[at];
    Role& role = roles.by_op[at];
    if (op.action == Action::exit || op.action == Action::jump) used.clear();
    if (op.action == Action::branch) {
      const Rows& there = at_targets[op.target];
      if (!op.guarded) used = there;
      std::erase_if(used, [&](std::uint32_t row) { return !there.contains(row); });
    }
    bool result_used = false;
    for (const sim::Register output : op.outputs) result_used |= used.erase(output.row) != 0;
    role.discardable = op.action == Action::load && !result_used && !role.reads_flag() &&
                       !op.memory.by_engine() && (!op.ordering.strong || op.ordering.is_volatile);
    if (op.action == Action::compute) {
      role.keeps = flow.sets_variable(op);
      role.selects =
          op.instruction != nullptr && op.instruction->opcode == "selp" && op.inputs.size() == 3;
    }
    if (op.guarded) {
      used.insert(op.guard.row);
    } else if (!passes_on(op) || role.keeps || result_used) {
      for (const sim::Register input : op.inputs) {
        used.insert(input.row);
        if (role.selects) break;
      }
    }
    if (const auto target = at_targets.find(at); target != at_targets.end()) target->second = used;
  }
}

void DiscardedLoads::start_launch(const sim::Grid& grid, const KernelRoles& roles) {
  roles_ = &roles;
  warps_.clear();
  written_.clear();
  const auto& arguments = grid.launch.arguments;
  for (const sim::Preset& pointer : roles.written_pointers) {
    Address& value = written_.emplace_back(pointer.value);
    if (pointer.source == sim::Preset::argument && pointer.value + sizeof value <= arguments.size())
      std::memcpy(&value, &arguments[pointer.value], sizeof value);
  }
}

bool DiscardedLoads::may_be_written(const sim::Access& load, const sim::Region& region) const {
  return load.space == ptx::StateSpace::shared ||
         std::ranges::any_of(written_, [&](Address at) { return region.extent.holds(at, 0); });
}

void DiscardedLoads::follow(const sim::Access& load, ShadowMemory& memory) {
  sim::Warp& warp = *load.warp;
  for (const auto& [region, lanes] : load.pieces) {
    if (!may_be_written(load, *region)) continue;
    warps_.resize(std::max<std::size_t>(warps_.size(), warp.slot + 1));
    Followed& followed = warps_[warp.slot];
    followed.warp = &warp;
    followed.taints.resize(roles_->kernel.rows);
    warp.traced |= tracing_loads;

    // A load that no register holds any more will never be used.
    std::erase_if(followed.loads, [&](const std::shared_ptr<Load>& old) {
      if (old.use_count() == 1) discard(warp, *old, all_lanes);
      return old->open == 0;
    });
    followed.loads.push_back(
        std::make_shared<Load>(Load{load.op, region, &memory, load.offsets, lanes, lanes}));
    for (const sim::Register output : load.op->outputs)
      add_taint(followed, output, {followed.loads.back(), lanes});
  }
}

void DiscardedLoads::add_taint(Followed& followed, sim::Register reg, Taint taint) {
  std::vector<Taint>& taints = followed.taints[reg.row];
  const auto known = std::ranges::find(taints, taint.load, &Taint::load);
  if (known != taints.end()) {
    known->lanes |= taint.lanes;
    return;
  }
  if (taints.capacity() == 0) followed.tainted_rows.push_back(reg.row);
  taints.push_back(std::move(taint));
}

void DiscardedLoads::step(sim::Warp& warp, const sim::Op& op, Mask lanes) {
  if ((warp.traced & tracing_loads) == 0) return;
  Followed& followed = warps_[warp.slot];
  if (op.guarded) use(followed.taints[op.guard.row], lanes);
  const Mask active = op.active(warp.registers, lanes);
  if (passes_on(op)) {
    compute(followed, op, active);
  } else {
    for (const sim::Register input : op.inputs) use(followed.taints[input.row], active);
  }
  for (const sim::Register output : op.outputs) {
    std::erase_if(followed.taints[output.row],
                  [&](Taint& taint) { return (taint.lanes &= ~active) == 0; });
  }
  for (const Taint& taint : carried_) {
    for (const sim::Register output : op.outputs) add_taint(followed, output, taint);
  }
  carried_.clear();
  if (op.action == Action::exit) {
    for (const auto& load : followed.loads) discard(warp, *load, active);
  }

  if (!std::exchange(settled_any_, false) && op.action != Action::exit) return;
  std::erase_if(followed.loads, [](const auto& load) { return load->open == 0; });
  if (!followed.loads.empty()) return;
  for (const std::uint32_t row : followed.tainted_rows) followed.taints[row].clear();
  warp.traced &= ~tracing_loads;
}

/// Gathers in `carried_` what the op's result comes from.
void DiscardedLoads::compute(Followed& followed, const sim::Op& op, Mask lanes) {
  const Role& role = (*roles_)[op];
  for (std::size_t at = 0; at < op.inputs.size(); ++at) {
    const std::vector<Taint>& taints = followed.taints[op.inputs[at].row];
    if (taints.empty()) continue;
    Mask taken = lanes;
    if (role.selects && at != 0) {
      const Mask truth = followed.warp->registers.mask(op.inputs[0]);
      taken &= at == 1 ? truth : ~truth;
    }
    if (role.keeps) use(taints, taken);
    for (const auto& [load, tainted] : taints) {
      if (const Mask passed = tainted & taken & load->open) carried_.push_back({load, passed});
    }
  }
}

void DiscardedLoads::use(const std::vector<Taint>& taints, Mask lanes) {
  for (const auto& [load, tainted] : taints) {
    const Mask used = tainted & lanes & load->open;
    if (used == 0) continue;
    load->open &= ~used;
    settled_any_ = true;
    for (const auto& [lane, race] : load->races) {
      if (has_lane(used, lane)) report_race(race, *roles_, log_);
    }
  }
}

/// Later writes must not find these lanes either.
void DiscardedLoads::discard(const sim::Warp& warp, Load& load, Mask lanes) {
  lanes &= load.open;
  load.open &= ~lanes;
  load.kept &= ~lanes;
  for (const int lane : sim::LanesOf{lanes}) {
    load.memory->withdraw_load(*load.region, load.offsets[lane], load.op->memory.bytes(),
                               {warp.block->index, warp.index, lane},
                               warp.block->grid->kernel.index_of(*load.op), load.twins_of(lane));
  }
}

DiscardedLoads::Load* DiscardedLoads::find(const Race::Side& load, const sim::Region& region,
                                           std::uint64_t offset, int bytes) const {
  const auto& [op, thread] = load;
  for (const Followed& followed : warps_) {
    if (followed.loads.empty() || followed.warp->index != thread.warp ||
        followed.warp->block->index != thread.block) {
      continue;
    }
    for (const auto& candidate : followed.loads | std::views::reverse) {
      const std::uint64_t own = candidate->offsets[thread.lane];
      if (candidate->op == op && candidate->region == &region &&
          has_lane(candidate->kept, thread.lane) && own < offset + bytes &&
          offset < own + op->memory.bytes()) {
        return candidate.get();
      }
    }
  }
  return nullptr;
}

Mask DiscardedLoads::lanes_behind(const Race::Side& load, const sim::Region& region,
                                  std::uint64_t offset, int bytes) const {
  const Load* found = find(load, region, offset, bytes);
  return found != nullptr ? found->twins_of(load.moment.lane) : lane_bit(load.moment.lane);
}

void DiscardedLoads::report_if_used(const Race& race) {
  const Race::Side& side = race.later.op->action == Action::load ? race.later : race.earlier;
  Load* load = (*roles_)[*side.op].discardable
                   ? find(side, *race.region, race.offset, race.later.op->memory.bytes())
                   : nullptr;
  if (load == nullptr || !has_lane(load->open, side.moment.lane))
    return report_race(race, *roles_, log_);
  load->races.emplace_back(side.moment.lane, race);
}

}  // namespace warplab
