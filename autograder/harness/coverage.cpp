#include "harness/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "model/text.hpp"

namespace warplab {
namespace {

/// A task need not read all of its input.
double needed_share(const Observation& small) {
  return std::min(small.loaded_share, 1.0);
}

bool loads_under(double share, const Observation& seen) {
  return !seen.cut_short && seen.loaded_share > 0 && seen.loaded_share < share;
}

}  // namespace

void BlockLoads::on_block_start(sim::Block& block) {
  running_[block.slot] = 0;
}

void BlockLoads::on_access(const sim::Access& access) {
  if (access.op->action != sim::Action::load || access.space != ptx::StateSpace::global) return;
  const sim::Block& block = *access.warp->block;
  const Launch& launch = block.grid->launch;
  std::uint64_t& bytes = running_[block.slot];
  bytes += static_cast<std::uint64_t>(access.bytes) * std::popcount(access.lanes);
  Busiest& busiest = kernels_[launch.kernel];
  busiest.bytes = std::max(busiest.bytes, bytes);
  if (block.index + 1 == launch.grid.count()) busiest.last_block_loads = true;
}

double BlockLoads::estimate(const std::vector<const Launch*>& launches) const {
  double bytes = 0;
  for (const Launch* launch : launches) {
    const auto seen = kernels_.find(launch->kernel);
    if (seen == kernels_.end()) continue;
    bytes += static_cast<double>(launch->grid.count()) * static_cast<double>(seen->second.bytes) *
             (seen->second.last_block_loads ? 1 : 2);
  }
  return bytes;
}

bool seems_to_fall_short(const Observation& small, const Observation& large) {
  return loads_under(needed_share(small), large);
}

std::optional<Finding> stalled_work(const Observation& small, const Observation& large,
                                    const Observation& doubled) {
  if (doubled.blocks != large.blocks || !loads_under(needed_share(small) / 2, doubled))
    return std::nullopt;
  return Finding{
      .kind = Kind::wrong_output,
      .message = fmt::format("the grid has stopped growing: its {} blocks load too little to cover "
                             "the input, and are no more at twice this size",
                             grouped(large.blocks)),
      .suggestion =
          "Size the grid to the data, or let each thread loop on, a whole grid further each time.",
      .stack = large.largest_launch.stack};
}

}  // namespace warplab
