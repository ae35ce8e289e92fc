#include "forecast/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/tracers.hpp"
#include "forecast/constants.hpp"
#include "forecast/excerpt.hpp"
#include "forecast/series.hpp"

namespace warplab::forecast {
namespace {

constexpr std::uint64_t traced_blocks = 16;
constexpr std::uint64_t measured_blocks = 4096;

}  // namespace

Sampler::Sampler(const sim::GlobalMemory& memory, const Machine& target)
    : memory_(memory), l2_bytes_(std::llround(l2_without_copies * target.l2_bytes)) {}

void Sampler::on_grid_start(const sim::Grid& grid) {
  const Launch& launch = grid.launch;
  kernel_ = &kernels_.try_emplace(&grid.kernel, grid.kernel, launch.kernel).first->second;
  now_ = {kernel_->code, launch.grid, launch.block, launch.shared_bytes};
  now_.resident_blocks = grid.resident_blocks;
  const std::uint64_t count = launch.grid.count();
  for (const std::uint64_t index :
       grid.excerpt.empty() ? sim::spread_blocks(count, traced_blocks) : grid.excerpt)
    now_.blocks.push_back({index});
  stride_ = (count + measured_blocks - 1) / measured_blocks;
  while (std::gcd(stride_, count) != 1) ++stride_;
  now_.lengths.resize((count + stride_ - 1) / stride_);
  slots_.clear();
  slots_.resize(grid.slots());
  footprint_.start_launch(grid, memory_.bytes_in_use());
}

void Sampler::on_block_start(sim::Block& block) {
  if (!std::ranges::binary_search(now_.blocks, block.index, {}, &BlockTrace::index)) return;
  slots_.at(block.slot).tracer = std::make_unique<Tracer>(*kernel_, block);
  for (sim::Warp& warp : block.warps) warp.traced |= tracing_sample;
}

void Sampler::on_step(sim::Warp& warp, const sim::Op& op, Mask lanes) {
  if ((warp.traced & tracing_sample) != 0) slots_[warp.block->slot].tracer->step(warp, op, lanes);
}

void Sampler::on_access(const sim::Access& access) {
  const sim::Block& block = *access.warp->block;
  if ((access.warp->traced & tracing_sample) != 0) slots_[block.slot].tracer->access(access);
  const bool is_global = access.space == ptx::StateSpace::global;
  if (!is_global && access.space != ptx::StateSpace::shared) return;
  Totals& totals = slots_[block.slot].totals;
  LevelBytes::Both& bytes = is_global ? totals.global : totals.shared;
  (access.op->action == sim::Action::load ? bytes.read : bytes.written) +=
      static_cast<std::uint64_t>(access.bytes) * std::popcount(access.lanes);
  if (is_global)
    footprint_.add(access, kernel_->ops[block.grid->kernel.index_of(*access.op)].instruction);
}

void Sampler::on_block_end(const sim::Block& block) {
  footprint_.end_block(block);
  if (block.index % stride_ == 0) now_.lengths[block.index / stride_] = block.executed;
  Slot& slot = slots_.at(block.slot);
  slot.longest = std::max(slot.longest, block.executed);
  if (const std::unique_ptr<Tracer> tracer = std::move(slot.tracer))
    *std::ranges::find(now_.blocks, block.index, &BlockTrace::index) = tracer->finish(block);
}

void Sampler::on_grid_end(const sim::Grid& grid) {
  now_.dram = footprint_.end_launch();
  for (const Slot& slot : slots_) {
    now_.longest = std::max(now_.longest, slot.longest);
    now_.totals += slot.totals;
  }
  if (!grid.excerpt.empty()) extend_to_grid(now_, memory_.bytes_in_use(), l2_bytes_);
  add_to_series(samples_, std::move(now_));
}

}  // namespace warplab::forecast
