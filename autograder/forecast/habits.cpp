#include "forecast/habits.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <span>

#include "simulator/lanes.hpp"

namespace warplab::forecast {
namespace {

/// Each with the events that its warp has after it.
template <typename Use>
void for_each_flag(const LaunchSample& sample, const BlockTrace& block, Use use) {
  for (const std::vector<Event>& events : block.warps) {
    for (const Event& event : events) {
      const PtxInstruction& source = sample.code->instructions[event.instruction];
      if (event.kind == Event::access && source.strong &&
          block.patterns[event.pattern].memory == Pattern::global)
        use(event, source, std::span(&event + 1, events.data() + events.size()));
    }
  }
}

/// Whether the rest of a warp's events have a fence before it publishes anything.
bool is_fenced(const LaunchSample& sample, std::span<const Event> rest) {
  for (const Event& event : rest) {
    const PtxInstruction& source = sample.code->instructions[event.instruction];
    if (event.kind == Event::entry) continue;
    if (source.effect == Effect::fence) return true;
    if (source.strong && !source.fetches) return false;
  }
  return false;
}

/// Where each instruction first reads flags, if the block publishes one of its own near there.
std::vector<std::pair<Address, LookBack>> polls_beside_own_flag(const LaunchSample& sample,
                                                                const BlockTrace& block) {
  constexpr Address near = 16 << 10;
  std::vector<std::pair<Address, LookBack>> polls;
  std::set<int> seen;
  std::set<Address> published;
  for_each_flag(sample, block,
                [&](const Event& event, const PtxInstruction& source, std::span<const Event> rest) {
                  if (!source.fetches) published.insert(event.base);
                  if (!source.fetches || !seen.insert(event.instruction).second) return;
                  const Pattern& pattern = block.patterns[event.pattern];
                  std::set<std::int32_t> flags;
                  for (const int lane : sim::LanesOf{pattern.lanes})
                    flags.insert(pattern.offsets[lane]);
                  polls.push_back({event.base + *flags.begin(),
                                   {static_cast<int>(flags.size()), published.empty(),
                                    is_fenced(sample, rest), event.instruction}});
                });
  std::erase_if(polls, [&](const auto& poll) {
    return published.lower_bound(poll.first - near) == published.upper_bound(poll.first + near);
  });
  return polls;
}

}  // namespace

bool takes_work_from_a_queue(const LaunchSample& sample) {
  const BlockTrace& block = *std::ranges::max_element(sample.blocks, {}, &BlockTrace::length);
  std::map<Address, std::size_t> tickets;
  for_each_flag(
      sample, block,
      [&](const Event& event, const PtxInstruction& source, std::span<const Event> /*rest*/) {
        if (source.effect == Effect::atomic && source.fetches) ++tickets[event.base];
      });
  return tickets.size() <= 2 &&
         std::ranges::any_of(tickets, [](const auto& it) { return it.second > 2; });
}

LookBack look_back_of(const LaunchSample& sample) {
  struct Polls {
    LookBack widest;
    std::set<Address> places;
  };
  std::map<int, Polls> polls;
  for (const BlockTrace& block : sample.blocks) {
    for (const auto& [place, own] : polls_beside_own_flag(sample, block)) {
      Polls& all = polls[own.instruction];
      all.places.insert(place);
      if (own.window > all.widest.window) all.widest = own;
    }
  }
  // All blocks poll one place for a ticket, a barrier or a lock.
  const auto found = std::ranges::find_if(
      polls, [&](const auto& it) { return it.second.places.size() > sample.blocks.size() / 2; });
  return found == polls.end() ? LookBack{} : found->second.widest;
}

}  // namespace warplab::forecast
