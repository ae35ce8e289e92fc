#include "simulator/interpreter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "model/text.hpp"
#include "simulator/barriers.hpp"
#include "simulator/collectives.hpp"
#include "simulator/services.hpp"

namespace warplab::sim {
namespace {

constexpr std::int64_t warp_quantum = 1 << 14;
constexpr std::uint64_t block_quantum = 1 << 19;

/// Enough for a value and a flag, twice. A block that stores many need not pause for each.
constexpr int flags_with_a_pause = 4;

/// Clocks measure nothing here. They only move on, so that a loop that waits for one ends.
constexpr std::uint64_t clock_step = 1000;

template <typename Cell>
void compute_some_lanes(Registers& registers, const Op& op, const void* const* inputs,
                        Mask active) {
  Lanes<Cell> values;
  op.evaluate(values.data(), inputs);
  Cell* target = registers.cells<Cell>(op.outputs[0]);
  for (int lane = 0; lane < warp_size; ++lane) {
    const Cell chosen = Cell{0} - ((active >> lane) & 1U);
    target[lane] = (values[lane] & chosen) | (target[lane] & ~chosen);
  }
}

void compute(Warp& warp, const Op& op, Mask active) {
  Registers& registers = warp.registers;
  const std::array<const void*, 4> inputs{
      registers.data(op.inputs[0]), registers.data(op.inputs[1]), registers.data(op.inputs[2]),
      registers.data(op.inputs[3])};
  if (active == warp.live) {
    op.evaluate(registers.data(op.outputs[0]), inputs.data());
  } else if (op.outputs[0].wide) {
    compute_some_lanes<std::uint64_t>(registers, op, inputs.data(), active);
  } else {
    compute_some_lanes<std::uint32_t>(registers, op, inputs.data(), active);
  }
}

/// Takes the ready lanes at the lowest op out of the warp's paths. `join` becomes the op at which
/// the next ready lanes wait.
Path take_next_path(Warp& warp, int& join) {
  Path next{INT_MAX};
  for (const Path& path : warp.paths) {
    if (path.state == Path::ready) next.pc = std::min(next.pc, path.pc);
  }
  join = INT_MAX;
  std::erase_if(warp.paths, [&](const Path& path) {
    if (path.state != Path::ready) return false;
    if (path.pc == next.pc) {
      next.lanes |= path.lanes;
    } else {
      join = std::min(join, path.pc);
    }
    return path.pc == next.pc;
  });
  return next;
}

std::uint64_t mixed(std::uint64_t value) {
  value *= 0x9e3779b97f4a7c15;
  return value ^ (value >> 29);
}

/// At a backward branch: whether this iteration polled just what the last one did.
bool is_spinning(Warp& warp) {
  if (warp.polled == 0) return false;
  const bool same = warp.polled == warp.polled_before;
  warp.polled_before = std::exchange(warp.polled, 0);
  return same;
}

bool sets_flag(const Op& op) {
  return op.ordering.strong && (op.action == Action::store || op.memory.exchange) &&
         op.memory.space != ptx::StateSpace::shared;
}

void park(Warp& warp, int pc, Mask lanes, Path::State state = Path::ready) {
  if (lanes != 0) warp.paths.push_back({pc, lanes, state});
}

void set_lanes(Warp& warp, Register target, Mask lanes, std::uint64_t value) {
  for (const int lane : LanesOf{lanes}) warp.registers.set(target, lane, value);
}

}  // namespace

Interpreter::Interpreter(const Grid& grid, Environment& environment)
    : grid_(grid),
      code_(grid.kernel.ops.data()),
      environment_(environment),
      memory_(grid, environment),
      last_loop_(&code_[grid.kernel.start]) {}

Turn Interpreter::run_turn(Block& block) {
  const std::uint64_t start = block.executed;
  activity_ = {};
  while (block.live_threads > 0) {
    activity_.ran = activity_.spun = activity_.exited = false;
    for (Warp& warp : block.warps) run_warp(warp);
    if (block.live_threads == 0) break;
    if (!activity_.ran) {
      environment_.notify(&Observer::on_deadlock, block);
      if (!force_meetings(block, environment_)) force_barriers(block, environment_);
    }
    if (activity_.published || activity_.paused) return Turn::published;
    if (activity_.spun && !activity_.exited) return activity_.worked ? Turn::stalled : Turn::stuck;
    if (block.executed - start > block_quantum)
      return activity_.polled ? Turn::stalled : Turn::preempted;
  }
  pauses_.erase(block.index);
  return Turn::finished;
}

void Interpreter::run_warp(Warp& warp) {
  for (Path& path : warp.paths) {
    if (path.state == Path::yielded) path.state = Path::ready;
  }
  std::int64_t ops_left = warp_quantum;
  while (ops_left > 0 && !activity_.paused) {
    int join = 0;
    const Path path = take_next_path(warp, join);
    if (path.lanes == 0) break;
    activity_.ran = true;
    run_path(warp, path, join, ops_left);
  }
  charge(warp, warp_quantum - ops_left);
}

void Interpreter::run_path(Warp& warp, Path path, int join, std::int64_t& ops_left) {
  for (; path.pc < join; --ops_left) {
    const Op& op = code_[path.pc];
    if (warp.traced) environment_.notify(&Observer::on_step, warp, op, path.lanes);
    const Mask active = op.active(warp.registers, path.lanes);
    if (active == 0 || op.action == Action::compute) {
      if (active != 0) compute(warp, op, active);
      ++path.pc;
    } else if (op.action != Action::branch) {
      if (!run_effect(warp, op, path, active)) {
        --ops_left;
        return;
      }
      path.pc += op.action == Action::copy_async ? 3 : 1;
    } else if (active != path.lanes) {
      park(warp, op.target, active);
      path = {path.pc + 1, path.lanes & ~active};
      join = std::min(join, op.target);
    } else if (std::exchange(path.pc, op.target) >= op.target) {
      last_loop_ = &op;
      const bool polls = warp.polled != 0;
      if (is_spinning(warp) || (ops_left <= 0 && polls)) {
        // A spin that counts its rounds never repeats itself, so a whole quantum counts too.
        path.state = Path::yielded;
        activity_.spun = true;
        if (ops_left <= 0) charge(warp, warp_quantum - std::exchange(ops_left, warp_quantum));
        break;
      }
      if (ops_left <= 0) break;
    }
  }
  park(warp, path.pc, path.lanes, path.state);
}

bool Interpreter::run_effect(Warp& warp, const Op& op, const Path& path, Mask active) {
  const auto leave = [&] { park(warp, path.pc + 1, path.lanes & ~active); };
  switch (op.action) {
    case Action::load:
    case Action::store:
    case Action::atomic:
      if (sets_flag(op) && pauses_before_flag(*warp.block)) {
        activity_.paused = true;
        park(warp, path.pc, path.lanes);
        return false;
      }
      run_access(warp, op, active);
      return true;
    case Action::fence: environment_.notify(&Observer::on_fence, warp, op, active); return true;
    case Action::active_mask: set_lanes(warp, op.outputs[0], active, active); return true;
    case Action::clock: set_lanes(warp, op.outputs[0], active, ++clock_ * clock_step); return true;
    case Action::service: run_service(warp, op, active, memory_, environment_); return true;
    case Action::copy_async: memory_.start_copy(warp, op, active); return true;
    case Action::commit_copies:
      for (const int lane : LanesOf{active}) ++warp.committed_groups[lane];
      return true;
    case Action::await_copies: memory_.await_copies(warp, active, op.target); return true;
    case Action::jump:
      leave();
      jump(warp, op, active);
      return false;
    case Action::exit:
      leave();
      exit(warp, active);
      return false;
    case Action::barrier:
      leave();
      arrive(warp, op, active, environment_);
      return false;
    case Action::collective:
      leave();
      park(warp, path.pc, active, Path::at_collective);
      hold_meetings(warp, environment_);
      return false;
    case Action::trap:
      throw Halt(finding_at(
          grid_.launch, op, Kind::crash,
          thread_name(warp, first_lane(active)) + " ran a trap, which aborts the kernel", ""));
    case Action::unsupported:
      throw Halt(finding_at(
          grid_.launch, op, Kind::unsupported,
          fmt::format("the simulator lacks the PTX instruction `{}`", op.instruction->spelling()),
          "This says nothing against the code. docs/explain.md lists what is supported."));
    default: return true;
  }
}

/// Later blocks get to look for a flag before it is there, as they may on a GPU. Every block pauses
/// before its first, and the bits of its index say before which of the next few. So others also see
/// a flag that is ahead of its value, or a state that is half written.
bool Interpreter::pauses_before_flag(const Block& block) {
  const std::uint64_t all = (block.index << 1 | 1) % (1U << flags_with_a_pause);
  std::uint64_t& pauses = pauses_.try_emplace(block.index, all).first->second;
  const bool pause = (pauses & 1) != 0;
  pauses = pause ? pauses - 1 : pauses >> 1;
  return pause;
}

void Interpreter::run_access(Warp& warp, const Op& op, Mask active) {
  const bool polls = op.ordering.strong && op.outputs.count != 0;
  const auto note = [&](Register reg) {
    std::uint64_t sum = 0;  // Of hashes that do not wait for each other.
    for (const int lane : LanesOf{active})
      sum += mixed(warp.registers.get(reg, lane) ^ (std::uint64_t{1} + lane) << 56);
    warp.polled = mixed(warp.polled ^ sum);
  };
  if (polls) note(op.inputs[0]);
  memory_.access(warp, op, active);
  if (polls) std::ranges::for_each(op.outputs, note);
  (polls ? activity_.polled : activity_.worked) = true;
  activity_.published = activity_.published || sets_flag(op);
}

void Interpreter::jump(Warp& warp, const Op& op, Mask active) const {
  for (const int lane : LanesOf{active}) {
    const auto target = grid_.kernel.jump_targets.find(warp.registers.get(op.inputs[0], lane));
    if (target == grid_.kernel.jump_targets.end()) {
      throw Halt(
          finding_at(grid_.launch, op, Kind::crash,
                     thread_name(warp, lane) + " calls an address that is not a device function",
                     "A function's address, or an object with virtual functions, must be "
                     "made in device code to be used there."));
    }
    park(warp, target->second, lane_bit(lane));
  }
}

void Interpreter::exit(Warp& warp, Mask lanes) {
  memory_.await_copies(warp, lanes, -1);
  warp.live &= ~lanes;
  warp.block->live_threads -= std::popcount(lanes);
  activity_.exited = true;
  hold_meetings(warp, environment_);
  release_barriers(*warp.block, environment_);
}

void Interpreter::charge(Warp& warp, std::uint64_t ops) {
  Block& block = *warp.block;
  block.executed += ops;
  environment_.ops_left -= std::min(ops, environment_.ops_left);
  if (block.executed > environment_.ops_per_block) {
    throw Halt(
        finding_at(grid_.launch, last_loop(), Kind::timeout,
                   fmt::format("{} is still in this loop after its block has run {} instructions",
                               warp_name(warp), grouped(environment_.ops_per_block)),
                   "Check that the loop's condition can become false for every thread."));
  }
  if (environment_.ops_left == 0) {
    throw Halt(
        {.kind = Kind::limit,
         .message = fmt::format("`{}`, with {} blocks of {} threads, needs more instructions than "
                                "the simulator allows for this much data",
                                grid_.kernel.name, grouped(grid_.launch.grid.count()),
                                grid_.launch.block.count()),
         .suggestion = "Size the grid, and each thread's work, to the data.",
         .stack = grid_.launch.stack});
  }
}

}  // namespace warplab::sim
