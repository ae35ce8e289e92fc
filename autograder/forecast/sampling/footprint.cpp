#include "forecast/sampling/footprint.hpp"

#include <algorithm>

namespace warplab::forecast {
namespace {

constexpr std::uint64_t most_followed_bytes = 4 << 20;
constexpr std::size_t most_touches = 1 << 18;
constexpr std::size_t most_touches_each = 1 << 15;
constexpr int most_thinning = 31;
constexpr int spell_bits = 24;

constexpr std::uint32_t accesses_in_a_spell = 16;
constexpr std::uint32_t lines_in_a_spell = 24;

bool touches_followed(const sim::Access& access, int thinning) {
  const auto followed = [&](int lane) {
    return is_followed(access.addresses[lane] / granule_bytes, thinning);
  };
  if (access.consecutive) return followed(0) || followed(warp_size - 1);
  unsigned any = 0;
  for (int lane = 0; lane < warp_size; ++lane) any |= followed(lane) ? 1 : 0;
  return any != 0;
}

}  // namespace

/// A load that must wait for a store ends a spell early, if the warp has many lines in use: by the
/// time that it is back for them, all other warps have had their turn at the cache.
void Footprint::Progress::add(const sim::Access& access) {
  const bool loads = access.op->action == sim::Action::load;
  const bool waits = loads && has_stored && !access.op->memory.read_only;
  if (accesses == accesses_in_a_spell || (waits && lines >= lines_in_a_spell)) *this = {spell + 1};
  const Address span = access.addresses[warp_size - 1] - access.addresses[0];
  ++accesses;
  lines += std::min<Address>(span / cache_line_bytes + 1, warp_size);
  has_stored = !loads;
}

void Footprint::start_launch(const sim::Grid& grid, std::uint64_t bytes_in_use) {
  while (bytes_in_use >> thinning_ > most_followed_bytes) ++thinning_;
  resident_blocks_ = grid.resident_blocks;
  running_.clear();
  running_.resize(grid.slots());
  touches_.clear();
}

void Footprint::add(const sim::Access& access, int instruction) {
  const sim::Block& block = *access.warp->block;
  std::unique_ptr<Running>& own = running_.at(block.slot);
  if (!own) own = std::make_unique<Running>();
  Progress& progress = own->warps[access.warp->index];
  progress.add(access);
  const std::uint32_t spell = progress.spell;
  const int thinning = thinning_.load(std::memory_order_relaxed);
  if (!touches_followed(access, thinning)) return;

  const bool writes = access.op->action != sim::Action::load;
  for (Mask left = access.lanes; left != 0;) {
    const std::uint64_t granule = access.addresses[sim::first_lane(left)] / granule_bytes;
    std::uint16_t sectors = 0;
    for (const int lane : sim::LanesOf{left}) {
      if (access.addresses[lane] / granule_bytes != granule) break;
      sectors |= 1 << access.addresses[lane] % granule_bytes / sector_bytes;
      left &= ~lane_bit(lane);
    }
    if (!is_followed(granule, thinning)) continue;
    std::uint16_t& seen = own->seen[(granule << spell_bits ^ spell) * 2 + (writes ? 1 : 0)];
    sectors &= ~std::exchange(seen, seen | sectors);
    if (sectors != 0)
      own->touches.push_back({granule, block.index, 1.0 * spell, 1, instruction, sectors, writes});
  }
  if (own->touches.size() > most_touches_each) thin_out(*own);
}

void Footprint::thin_out(Running& own) {
  const std::lock_guard lock(mutex_);
  thin_out(own.touches, most_touches_each);
  std::erase_if(own.seen, [&](const auto& it) {
    return !is_followed(it.first >> (spell_bits + 1), thinning_);
  });
}

/// However the blocks take their turns, the thinning ends as the least at which all lists fit.
void Footprint::thin_out(std::vector<Touch>& touches, std::size_t most) {
  for (;; ++thinning_) {
    std::erase_if(touches, [&](const Touch& it) { return !is_followed(it.granule, thinning_); });
    if (touches.size() <= most || thinning_ == most_thinning) return;
  }
}

void Footprint::end_block(const sim::Block& block) {
  Running* const own = running_.at(block.slot).get();
  if (own == nullptr) return;
  const std::uint32_t last_spell =
      std::ranges::max(std::exchange(own->warps, {}), {}, &Progress::spell).spell;
  if (own->touches.empty()) return;

  // The blocks of a wave go through their spells together, each a little after the one before.
  const std::uint64_t wave = block.index / resident_blocks_;
  const double lag =
      static_cast<double>(block.index % resident_blocks_) / static_cast<double>(resident_blocks_);
  const std::lock_guard lock(mutex_);
  for (Touch& touch : own->touches) {
    touch.spell = 1 / static_cast<float>(last_spell + 1);
    touch.time = static_cast<double>(wave) + (touch.time + lag) * touch.spell;
    if (is_followed(touch.granule, thinning_)) touches_.push_back(touch);
  }
  own->touches.clear();
  own->seen.clear();
  if (touches_.size() > most_touches) thin_out(touches_, most_touches);
}

DramTraffic Footprint::end_launch() {
  thin_out(touches_, most_touches);
  return cache_.run(std::exchange(touches_, {}), thinning_);
}

}  // namespace warplab::forecast
