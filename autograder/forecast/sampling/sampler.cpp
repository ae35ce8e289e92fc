#include "forecast/sampling/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/tracers.hpp"
#include "forecast/constants.hpp"
#include "forecast/sampling/excerpt.hpp"
#include "forecast/sampling/series.hpp"
#include "simulator/executor.hpp"

namespace warplab::forecast {
namespace {

constexpr std::uint64_t traced_blocks = 16;
constexpr std::uint64_t measured_blocks = 4096;

/// A block that runs so many times as long as the first ones is traced from there on.
constexpr std::uint64_t straggling = 4;

/// Of equals, the later one holds the launch up more.
void keep_longer(BlockTrace& kept, BlockTrace other) {
  if (other.kept != 0 && std::tie(other.length, other.index) > std::tie(kept.length, kept.index))
    kept = std::move(other);
}

}  // namespace

Sampler::Sampler(const sim::GlobalMemory& memory, const Machine& target)
    : memory_(memory), l2_bytes_(std::llround(l2_without_copies * target.l2_bytes)) {}

void Sampler::on_grid_start(const sim::Grid& grid) {
  const Launch& launch = grid.launch;
  kernel_ = &kernels_.try_emplace(&grid.kernel, grid.kernel, launch.kernel).first->second;
  now_ = {kernel_->code, launch.grid, launch.block, launch.shared_bytes};
  now_.resident_blocks = grid.resident_blocks;
  const std::uint64_t count = launch.grid.count();
  for (const std::uint64_t cluster :
       grid.excerpt.empty() ? grid.spread_clusters(traced_blocks) : grid.excerpt) {
    for (int rank = 0; std::cmp_less(rank, grid.cluster_blocks()); ++rank)
      now_.blocks.push_back({grid.block_at(cluster, rank)});
  }
  std::ranges::sort(now_.blocks, {}, &BlockTrace::index);
  stride_ = (count + measured_blocks - 1) / measured_blocks;
  while (std::gcd(stride_, count) != 1) ++stride_;
  now_.lengths.resize((count + stride_ - 1) / stride_);
  slots_.clear();
  first_blocks_ = {};
  too_long_.reset();
  slots_.resize(grid.slots());
  hot_words_.start_launch(grid);
  footprint_.start_launch(grid, memory_.bytes_in_use());
}

void Sampler::on_block_start(sim::Block& block) {
  if (is_chosen(block)) start_trace(block);
}

bool Sampler::is_chosen(const sim::Block& block) const {
  return std::ranges::binary_search(now_.blocks, block.index, {}, &BlockTrace::index);
}

// Until now one thread has run all blocks, so the measure is the same on any number.
void Sampler::on_unwatched() {
  if (!too_long_)
    too_long_ = first_blocks_.count == 0 ? sim::no_limit
                                         : straggling * first_blocks_.ops / first_blocks_.count;
}

void Sampler::start_trace(sim::Block& block) {
  slots_.at(block.slot).tracer = std::make_unique<Tracer>(*kernel_, block);
  for (sim::Warp& warp : block.warps) warp.traced |= tracing_sample;
}

void Sampler::on_step(sim::Warp& warp, const sim::Op& op, Mask lanes) {
  if ((warp.traced & tracing_sample) != 0) slots_[warp.block->slot].tracer->step(warp, op, lanes);
}

void Sampler::on_access(const sim::Access& access) {
  sim::Block& block = *access.warp->block;
  if ((access.warp->traced & tracing_sample) != 0) {
    slots_[block.slot].tracer->access(access);
  } else if (too_long_ && block.executed > *too_long_) {
    start_trace(block);
  }
  const bool is_global = access.space == ptx::StateSpace::global;
  if (!is_global && access.space != ptx::StateSpace::shared) return;
  if (access.is_echo() || access.op->memory.mbarrier) return;
  Totals& totals = slots_[block.slot].totals;
  LevelBytes::Both& bytes = is_global ? totals.global : totals.shared;
  (access.op->action == sim::Action::load ? bytes.read : bytes.written) +=
      static_cast<std::uint64_t>(access.bytes) * std::popcount(access.lanes);
  if (!is_global) return;
  const int instruction = kernel_->ops[block.grid->kernel.index_of(*access.op)].instruction;
  footprint_.add(access, instruction);
  hot_words_.add(access, instruction);
}

void Sampler::on_barrier(sim::Block& block, const sim::Barrier& barrier) {
  if (const auto& tracer = slots_[block.slot].tracer; tracer && barrier.threads != 0)
    tracer->open_barrier(barrier);
}

void Sampler::on_block_end(const sim::Block& block) {
  footprint_.end_block(block);
  hot_words_.end_block(block);
  if (block.index % stride_ == 0) now_.lengths[block.index / stride_] = block.executed;
  Slot& slot = slots_.at(block.slot);
  slot.longest = std::max(slot.longest, block.executed);
  slot.ops += block.executed;
  if (!too_long_) first_blocks_ = {first_blocks_.count + 1, first_blocks_.ops + block.executed};
  const std::unique_ptr<Tracer> tracer = std::move(slot.tracer);
  if (!tracer) return;
  if (is_chosen(block)) {
    *std::ranges::find(now_.blocks, block.index, &BlockTrace::index) = tracer->finish(block);
  } else {
    keep_longer(slot.straggler, tracer->finish(block));
  }
}

void Sampler::on_grid_end(const sim::Grid& grid) {
  now_.dram = footprint_.end_launch();
  now_.crowding = hot_words_.end_launch();
  BlockTrace straggler;
  double ops = 0;
  for (Slot& slot : slots_) {
    keep_longer(straggler, std::move(slot.straggler));
    ops += real(slot.ops);
    now_.longest = std::max(now_.longest, slot.longest);
    now_.totals += slot.totals;
  }
  now_.mean_length = ops / real(grid.blocks_to_run());
  if (straggler.length != 0) {
    now_.blocks.insert(
        std::ranges::upper_bound(now_.blocks, straggler.index, {}, &BlockTrace::index),
        std::move(straggler));
  }
  if (!grid.excerpt.empty()) extend_to_grid(now_, memory_.bytes_in_use(), l2_bytes_);
  add_to_series(samples_, std::move(now_));
}

}  // namespace warplab::forecast
