#include "forecast/sampling/tracer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "simulator/engines/mbarrier.hpp"

namespace warplab::forecast {
namespace {

/// A trace that begins late is of a loop, whose time goes by the exact order of its addresses. So
/// it is shorter, and keeps every pattern.
constexpr std::uint64_t most_events = 1 << 17;
constexpr std::uint64_t most_late_events = 1 << 14;

/// An instruction whose lanes go by the data has a new pattern each time. Once a block has too
/// many, a few of each instruction's stand for all.
constexpr std::size_t most_patterns = 1024;
constexpr std::size_t fewest_patterns_each = 8;

Pattern::Memory memory_of(ptx::StateSpace space) {
  switch (space) {
    case ptx::StateSpace::global: return Pattern::global;
    case ptx::StateSpace::shared: return Pattern::shared;
    case ptx::StateSpace::local: return Pattern::local;
    default: return Pattern::constant;
  }
}

}  // namespace

std::size_t Tracer::PatternHash::operator()(const Pattern& pattern) const {
  return pattern.lanes ^
         std::hash<std::string_view>()(
             {reinterpret_cast<const char*>(pattern.offsets.data()), sizeof pattern.offsets});
}

Tracer::Tracer(const IndexedKernel& kernel, const sim::Block& block)
    : kernel_(kernel),
      trace_{.index = block.index},
      warps_(block.warps.size()),
      missed_ops_(block.executed),
      most_events_(missed_ops_ == 0 ? most_events : most_late_events) {
  trace_.warps.resize(block.warps.size());
}

void Tracer::add(const sim::Warp& warp, const Event& event) {
  if (++events_ <= most_events_) trace_.warps[warp.index].push_back(event);
}

void Tracer::step(const sim::Warp& warp, const sim::Op& op, Mask lanes) {
  // An op that was put off comes again.
  if (std::exchange(warps_[warp.index].last_op, &op) == &op) return;
  const IndexedKernel::OpFacts& facts = kernel_.ops[warp.block->grid->kernel.index_of(op)];
  if (facts.starts_stretch) {
    const auto count = static_cast<std::uint64_t>(std::popcount(lanes));
    trace_.flops += count * facts.flops;
    trace_.instructions += facts.instructions;
    trace_.active_lanes += count * facts.instructions;
    add(warp, {Event::entry, facts.instruction});
  }
  if (op.action == sim::Action::land_copies)
    warps_[warp.index].awaited_parity =
        warp.registers.get(op.inputs[1], sim::first_lane(lanes)) != 0;
  if (!facts.has_effect && op.action != sim::Action::copy_async) return;
  const Mask active = op.active(warp.registers, lanes);
  if (active == 0) return;
  if (facts.has_effect) {
    const auto operand = [&](int at) {
      return warp.registers.get(op.inputs[at], sim::first_lane(active));
    };
    Event event{Event::effect, facts.instruction};
    if (op.action == sim::Action::barrier && !op.inputs.empty() && operand(1) != 0) {
      const sim::Barrier* const barrier = &warp.block->barriers[operand(0)];
      event.phase = phase_of(barrier, barriers_[barrier].ended);
    }
    return add(warp, event);
  }
  // The simulator moves a copy's bytes when it is awaited, but a GPU asks for them now.
  add_access(warp, facts.instruction, {Pattern::global, active},
             warp.registers.get_all<Address>(op.inputs[1]));
}

void Tracer::access(const sim::Access& access) {
  const int instruction =
      kernel_.ops[access.warp->block->grid->kernel.index_of(*access.op)].instruction;
  const Effect effect = kernel_.code->instructions[instruction].effect;
  if (effect == Effect::none || effect == Effect::copy || effect == Effect::product) return;
  if (access.op->memory.mbarrier) return use_mbarrier(access, instruction, effect);
  if (effect == Effect::bulk_copy) return extend_bulk_copy(access);
  add_access(*access.warp, instruction, {memory_of(access.space), access.lanes},
             access.space == ptx::StateSpace::shared ? access.offsets : access.addresses);
  if (!access.op->ordering.strong || !access.op->fetches || events_ > most_events_) return;

  // How long a warp spins here says nothing of a GPU, so one round is kept.
  std::vector<Event>& events = trace_.warps[access.warp->index];
  const std::size_t last = std::exchange(warps_[access.warp->index].last_poll, events.size() - 1);
  const Event& now = events.back();
  const auto is_work = [](const Event& it) { return it.kind == Event::access; };
  if (events[last].instruction != instruction || events[last].base != now.base ||
      events[last].pattern != now.pattern || last + 1 == events.size() ||
      std::any_of(events.begin() + static_cast<std::ptrdiff_t>(last) + 1, events.end() - 1,
                  is_work))
    return;
  events_ -= events.size() - (last + 1);
  events.resize(last + 1);
  warps_[access.warp->index].last_poll = last;
}

Event* Tracer::last_event(const sim::Warp& warp) {
  std::vector<Event>& events = trace_.warps[warp.index];
  return events.empty() || events_ > most_events_ ? nullptr : &events.back();
}

int Tracer::phase_of(const void* barrier, int number) {
  return phases_.try_emplace({barrier, number}, phases_.size()).first->second;
}

/// The blocks of a cluster do alike. So what this one tells another's barrier stands for what its
/// own is told by others.
void Tracer::use_mbarrier(const sim::Access& access, int instruction, Effect effect) {
  if (access.pieces.empty()) return;
  const sim::Warp& warp = *access.warp;
  const auto& [region, lanes] = access.pieces.front();
  const std::uint64_t offset = access.offsets[sim::first_lane(lanes)];
  const bool parity = sim::Mbarrier::at(region->data + offset).parity != 0;
  Phases& phases = barriers_[region->data + offset];
  if (std::exchange(phases.parity, parity) != parity) ++phases.ended;
  const int phase =
      phase_of(warp.block->shared.data + offset, phases.ended - (effect == Effect::wait ? 1 : 0));

  if (effect == Effect::bulk_copy) {
    if (Event* const copy = last_event(warp)) copy->phase = phase;
    return;
  }
  if (effect == Effect::wait && events_ <= most_events_) {  // Only the test that passes is kept.
    WarpState& state = warps_[warp.index];
    std::vector<Event>& events = trace_.warps[warp.index];
    const bool fails = parity == state.awaited_parity;
    const auto is_step = [](const Event& it) { return it.kind != Event::entry; };
    const auto round = std::span(events).subspan(std::min(state.first_failure, events.size()));
    if (state.first_failure != 0 && std::ranges::none_of(round, is_step)) {
      events_ -= round.size();
      events.resize(events.size() - round.size());
    }
    state.first_failure = fails ? events.size() : 0;
    if (fails) return;
  }
  add(warp, {.kind = Event::effect, .instruction = instruction, .phase = phase});
}

void Tracer::extend_bulk_copy(const sim::Access& access) {
  Event* const copy = last_event(*access.warp);
  if (copy == nullptr || access.space != ptx::StateSpace::global) return;
  if (copy->kind == Event::access) {
    ++copy->requests;
    return;
  }
  const int instruction = copy->instruction;
  trace_.warps[access.warp->index].pop_back();
  --events_;
  add_access(*access.warp, instruction, {Pattern::global, access.lanes}, access.addresses);
}

void Tracer::add_access(const sim::Warp& warp, int instruction, Pattern pattern,
                        const sim::Lanes<Address>& addresses) {
  Event event{Event::access, instruction};
  if (events_ < most_events_) {
    const Address first = addresses[sim::first_lane(pattern.lanes)];
    event.base = first - first % (pattern.memory == Pattern::local ? bank_bytes : granule_bytes);
    for (const int lane : sim::LanesOf{pattern.lanes})
      pattern.offsets[lane] = static_cast<std::int32_t>(addresses[lane] - event.base);
    event.pattern = number_of(pattern, instruction);
  }
  add(warp, event);
}

int Tracer::number_of(const Pattern& pattern, int instruction) {
  if (const auto known = numbers_.find(pattern); known != numbers_.end()) return known->second;
  std::vector<int>& own = patterns_of_[instruction];
  if (missed_ops_ == 0 && trace_.patterns.size() >= most_patterns &&
      own.size() >= fewest_patterns_each)
    return own[PatternHash()(pattern) % own.size()];
  own.push_back(static_cast<int>(trace_.patterns.size()));
  trace_.patterns.push_back(pattern);
  return numbers_[pattern] = own.back();
}

BlockTrace Tracer::finish(const sim::Block& block) {
  trace_.length = block.executed;
  const double seen = 1 - real(missed_ops_) / real(block.executed);
  trace_.kept = events_ == 0 && missed_ops_ != 0
                    ? 0
                    : seen * std::min(1.0, real(most_events_) / real(events_));
  for (std::uint64_t* count : {&trace_.flops, &trace_.instructions, &trace_.active_lanes})
    *count = seen == 0 ? 0 : std::llround(real(*count) / seen);
  return std::move(trace_);
}

}  // namespace warplab::forecast
