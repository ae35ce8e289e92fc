#include "forecast/habits.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "simulator/lanes.hpp"

namespace warplab::forecast {
namespace {

template <typename Use>
void for_each_flag(const LaunchSample& sample, const BlockTrace& block, Use use) {
  for (const std::vector<Event>& events : block.warps) {
    for (const Event& event : events) {
      const PtxInstruction& source = sample.code->instructions[event.instruction];
      if (event.kind == Event::access && source.strong &&
          block.patterns[event.pattern].memory == Pattern::global)
        use(event, source);
    }
  }
}

}  // namespace

bool takes_work_from_a_queue(const LaunchSample& sample) {
  const BlockTrace& block = *std::ranges::max_element(sample.blocks, {}, &BlockTrace::length);
  std::map<Address, std::size_t> tickets;
  for_each_flag(sample, block, [&](const Event& event, const PtxInstruction& source) {
    if (source.effect == Effect::atomic && source.fetches) ++tickets[event.base];
  });
  return tickets.size() <= 2 &&
         std::ranges::any_of(tickets, [](const auto& it) { return it.second > 2; });
}

LookBack look_back_of(const LaunchSample& sample) {
  LookBack habit;
  std::size_t blocks = 0;
  std::set<Address> places;
  for (const BlockTrace& block : sample.blocks) {
    LookBack own;
    bool publishes = false;
    for_each_flag(sample, block, [&](const Event& event, const PtxInstruction& source) {
      if (!source.fetches) publishes = true;
      if (source.effect != Effect::load || own.window != 0) return;
      const Pattern& pattern = block.patterns[event.pattern];
      std::set<std::int32_t> flags;
      for (const int lane : sim::LanesOf{pattern.lanes}) flags.insert(pattern.offsets[lane]);
      places.insert(event.base + *flags.begin());
      own = {static_cast<int>(flags.size()), !publishes, event.instruction};
    });
    if (own.window == 0 || !publishes) continue;
    ++blocks;
    if (own.window > habit.window) habit = own;
  }
  // All blocks poll one place in a barrier or a lock, and only the last reads partial results.
  const std::size_t most = sample.blocks.size() / 2;
  return blocks > most && places.size() > most ? habit : LookBack{};
}

}  // namespace warplab::forecast
