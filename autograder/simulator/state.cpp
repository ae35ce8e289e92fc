#include "simulator/state.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <set>

namespace warplab::sim {

// Steps of the golden ratio fall in line with no row of the grid.
std::vector<std::uint64_t> spread_blocks(std::uint64_t count, std::uint64_t most) {
  std::set<std::uint64_t> chosen{0, count - 1};
  for (int step = 1; chosen.size() < std::min(count, most); ++step)
    chosen.insert(static_cast<std::uint64_t>(std::fmod(step * std::numbers::phi, 1) *
                                             static_cast<double>(count)));
  return {chosen.begin(), chosen.end()};
}

std::string thread_name(const Launch& launch, std::uint64_t block, int thread) {
  return fmt::format("thread {} of block {}", position_text(launch.block, thread),
                     position_text(launch.grid, block));
}

std::string thread_name(const Warp& warp, int lane) {
  return thread_name(warp.block->grid->launch, warp.block->index, warp.index * warp_size + lane);
}

std::string warp_name(const Warp& warp) {
  const Block& block = *warp.block;
  return fmt::format("block {}, warp {}", position_text(block.grid->launch.grid, block.index),
                     warp.index);
}

Finding finding_at(const Launch& launch, const Op& op, Kind kind, std::string message,
                   std::string suggestion) {
  Finding finding{kind, op.site->where, std::move(message), std::move(suggestion)};
  if (!op.site->own) finding.stack = launch.stack;
  return finding;
}

}  // namespace warplab::sim
