#include "analysis/races/races.hpp"

#include <algorithm>

#include "analysis/races/request_check.hpp"

namespace warplab {

void Races::on_launch(const sim::Grid& grid) {
  roles_ = &cache_.of(grid.kernel);
  loads_.start_launch(grid, *roles_);
  global_.forget_and_shrink();
  blocks_.clear();
}

void Races::on_block_start(sim::Block& block) {
  while (std::ssize(blocks_) <= block.slot) blocks_.push_back(std::make_unique<BlockState>());
  recent_.resize(std::max<std::size_t>(recent_.size(), block.warps.back().slot + 1));
  BlockState& state = *blocks_[block.slot];
  state.shared.forget();
  state.equal_shared_stores.clear();
  state.equal_global_stores.clear();
  state.copies.clear();
}

void Races::on_barrier(sim::Block& block, const sim::Barrier& barrier) {
  if (barrier.threads != 0 || block.cluster->blocks.size() > 1) return;
  // The barrier does not end a job, or show a store to one.
  if (!roles_->starts_jobs) blocks_[block.slot]->shared.forget();
  blocks_[block.slot]->equal_shared_stores.clear();
}

ShadowMemory::Record Races::stamp(ShadowMemory& memory, const sim::Access& access) {
  const sim::Warp& warp = *access.warp;
  auto& recent = recent_[warp.slot];
  const std::size_t op = warp.block->grid->kernel.index_of(*access.op);
  ShadowMemory::Record& record = recent[op % recent.size()];
  if (memory.remembers(record)) {
    const ShadowMemory::Stamp& old = memory.stamp(record);
    if (old.op == op && old.block == warp.block->index && old.warp == warp.index &&
        old.time >= order_.last_sync(warp)) {
      return record;
    }
  }
  const bool by_engine = access.op->memory.by_engine();
  return record = memory.add({warp.block->index, by_engine, static_cast<std::uint64_t>(warp.index),
                              order_.now(), op});
}

void Races::on_access(const sim::Access& access) {
  if (access.space != ptx::StateSpace::global && access.space != ptx::StateSpace::shared) return;
  const bool shared = access.space == ptx::StateSpace::shared;
  const sim::Block& block = *access.warp->block;
  BlockState& state = *blocks_[block.slot];
  BlockState& of_cluster = *blocks_[block.cluster->blocks.front().slot];
  ShadowMemory& memory = shared ? of_cluster.shared : global_;
  EqualStores& equal = shared ? of_cluster.equal_shared_stores : state.equal_global_stores;
  if ((*roles_)[*access.op].discardable) loads_.follow(access, memory);
  if (shared) state.copies.check(access, *roles_, loads_);
  const ShadowMemory::Record record = stamp(memory, access);
  for (const auto& [region, lanes] : access.pieces)
    check_and_record({access, *region, record, *roles_, memory, equal, order_, loads_}, lanes);
}

void Races::on_copy_start(sim::Warp& warp, const sim::PendingCopy& copy) {
  sim::Region& shared = warp.block->shared;
  sim::Access& store = copy_store_;
  store.op = &copy.op[2];
  store.warp = &warp;
  store.space = ptx::StateSpace::shared;
  store.bytes = store.op->memory.bytes();
  store.addresses = copy.target;
  std::ranges::transform(copy.target, store.offsets.begin(), sim::SharedLayout::offset_of);
  // A stray lane is reported when the copy lands.
  store.lanes = copy.lanes & sim::lanes_where([&](int lane) {
                  const auto* variable = roles_->kernel.shared.variable_at(copy.target[lane]);
                  if (variable == nullptr || (copy.target[lane] & (store.bytes - 1)) != 0)
                    return false;
                  Extent place = variable->place;
                  if (variable->dynamic) place.bytes = warp.block->grid->launch.shared_bytes;
                  return place.holds(store.offsets[lane], store.bytes);
                });
  store.pieces = {{&shared, store.lanes}};

  BlockState& state = *blocks_[warp.block->cluster->blocks.front().slot];
  check_copy_start({store, shared, stamp(state.shared, store), *roles_, state.shared,
                    state.equal_shared_stores, order_, loads_},
                   store.lanes);
  blocks_[warp.block->slot]->copies.start(store, *roles_);
}

}  // namespace warplab
