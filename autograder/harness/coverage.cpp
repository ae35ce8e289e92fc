#include "harness/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "model/text.hpp"

namespace warplab {
namespace {

constexpr std::uint64_t word_bytes = 4;

/// A task need not read all of its input.
double needed_share(const Observation& small) {
  return std::min(small.loaded_share, 1.0);
}

bool loads_under(double share, const Observation& seen) {
  return !seen.cut_short && seen.loaded_share > 0 && seen.loaded_share < share;
}

}  // namespace

void BlockLoads::on_launch(const sim::Grid& grid) {
  samples_.push_back({grid.launch.kernel, grid.kernel.name});
  cooperating_.clear();
}

void BlockLoads::on_block_start(sim::Block& block) {
  running_[block.slot] = 0;
  cooperating_.erase(block.slot);
}

void BlockLoads::on_access(const sim::Access& access) {
  if (access.space != ptx::StateSpace::global) return;
  const sim::Op& op = *access.op;
  const sim::Block& block = *access.warp->block;
  const auto bytes = static_cast<std::uint64_t>(access.bytes) * std::popcount(access.lanes);
  Sample& sample = samples_.back();
  if (op.action == sim::Action::atomic || op.ordering.strong) {
    sample.cooperates = true;
    cooperating_.insert(block.slot);
  }
  if (op.action == sim::Action::store && block.index == 0) sample.stored_by_first += bytes;
  if (op.action != sim::Action::load) return;
  sample.loaded += bytes;
  running_[block.slot] += bytes;
  sample.loaded_by_busiest = std::max(sample.loaded_by_busiest, running_[block.slot]);
  if (block.index + 1 == block.grid->launch.grid.count()) sample.last_block_loads = true;
}

double BlockLoads::estimate(const std::vector<const Launch*>& launches) const {
  double bytes = 0;
  for (const Launch* launch : launches) {
    std::uint64_t most = 0;
    for (const Sample& sample : samples_) {
      if (sample.kernel == launch->kernel)
        most = std::max(most, sample.loaded_by_busiest * (sample.last_block_loads ? 1 : 2));
    }
    bytes += static_cast<double>(launch->grid.count()) * static_cast<double>(most);
  }
  return bytes;
}

std::optional<Finding> BlockLoads::unread_results(const std::vector<const Launch*>& launches,
                                                  const Workload& workload) const {
  if (launches.size() != 2 || samples_.size() != 2 || launches[1]->grid.count() > 2)
    return std::nullopt;
  const Sample& first = samples_[0];
  const Sample& second = samples_[1];
  if (first.cooperates || first.loaded == 0 || first.stored_by_first < word_bytes)
    return std::nullopt;
  const std::uint64_t blocks =
      std::min(launches[0]->grid.count(), workload.bytes_of(true) / first.loaded_by_busiest);
  if (workload.bytes_of(false) >= blocks || second.loaded >= blocks * word_bytes)
    return std::nullopt;
  return Finding{
      .kind = Kind::wrong_output,
      .message =
          fmt::format("`{}` loads only {} bytes here, which is too little for the results of "
                      "the {} blocks before it",
                      second.name, grouped(second.loaded), grouped(blocks)),
      .suggestion = "Let its threads loop over all the partial results, however many there are.",
      .stack = launches[1]->stack};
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
      .message =
          fmt::format("the grid has stopped growing: it loads too little to cover the input, and "
                      "still has {} at twice this size",
                      counted(large.blocks, "block")),
      .suggestion =
          "Size the grid to the data, or let each thread loop on, a whole grid further each time.",
      .stack = large.largest_launch.stack};
}

}  // namespace warplab
