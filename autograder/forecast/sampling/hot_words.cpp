#include "forecast/sampling/hot_words.hpp"

#include <algorithm>
#include <ranges>

namespace warplab::forecast {

// A word that a block updates less often than a warp has lanes cannot be told from the rest.
void HotWords::Running::end_run() {
  if (now.turns >= warp_size) long_ones.push_back(now);
  now = {};
}

void HotWords::start_launch(const sim::Grid& grid) {
  resident_blocks_ = grid.resident_blocks;
  running_.assign(grid.slots(), {});
  waves_.clear();
}

void HotWords::add(const sim::Access& access, int instruction) {
  if (access.op->action != sim::Action::atomic || access.op->memory.integer_sum ||
      access.starter >= 0 || !access.op->instruction->types().back().is_float())
    return;
  Running& own = running_[access.warp->block->slot];
  for (const int lane : sim::LanesOf{access.lanes}) {
    if (access.addresses[lane] != own.now.word) own.end_run();
    own.now = {access.addresses[lane], own.now.turns + 1, instruction};
  }
}

void HotWords::end_block(const sim::Block& block) {
  Running& own = running_[block.slot];
  own.end_run();
  if (own.long_ones.empty()) return;
  const std::lock_guard lock(mutex_);
  for (const Run& run : std::exchange(own.long_ones, {})) {
    Run& sum = waves_[block.index / resident_blocks_][run.word];
    sum = {run.word, sum.turns + run.turns, std::max(sum.instruction, run.instruction)};
  }
}

Crowding HotWords::end_launch() const {
  Crowding crowding;
  std::uint64_t most = 0;
  for (const auto& [wave, words] : waves_) {
    const Run hottest = std::ranges::max(words | std::views::values, {}, &Run::turns);
    crowding.turns += real(hottest.turns);
    if (hottest.turns > most) crowding.instruction = hottest.instruction;
    most = std::max(most, hottest.turns);
  }
  return crowding;
}

}  // namespace warplab::forecast
