#include "forecast/sampling/l2_cache.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

namespace warplab::forecast {
namespace {

/// Blocks this close in the grid run at much the same time.
constexpr std::uint64_t neighbouring_blocks = 8;

/// A write this close to the one before finds the same pages of device memory open.
constexpr std::uint64_t ordered_bytes = 1 << 20;

int lines_in(std::uint16_t sectors) {
  return std::popcount((sectors | sectors >> 1 | sectors >> 2 | sectors >> 3) & 0x1111U);
}

/// Device memory gives two sectors at a time.
std::uint16_t in_pairs(std::uint16_t sectors) {
  return ((sectors | sectors >> 1) & 0x5555) * 3;
}

std::uint64_t apart(std::uint64_t one, std::uint64_t other) {
  return std::max(one, other) - std::min(one, other);
}

bool go_together(const Touch& first, const Touch& later) {
  return apart(first.block, later.block) <= neighbouring_blocks &&
         later.time - first.time <= 2 * later.spell;
}

}  // namespace

L2Cache::Entry& L2Cache::use(std::uint64_t granule) {
  const auto [place, is_new] = places_.try_emplace(granule);
  if (is_new) {
    place->second = entries_.insert(entries_.begin(), {granule});
  } else {
    entries_.splice(entries_.begin(), entries_, place->second);
  }
  return entries_.front();
}

void L2Cache::drop_oldest() {
  Entry& entry = entries_.back();
  close(entry.read);
  close(entry.write);
  lines_ -= lines_in(entry.held);
  places_.erase(entry.granule);
  entries_.pop_back();
}

void L2Cache::add(Burst& burst, const Touch& touch, std::uint16_t sectors) {
  if (sectors == 0) return;
  if (!go_together(burst.first, touch)) close(burst);
  if (burst.sectors == 0) burst.first = touch;
  burst.sectors |= sectors;
}

void L2Cache::close(Burst& burst) {
  const auto sectors = static_cast<unsigned>(std::popcount(std::exchange(burst.sectors, 0)));
  if (sectors == 0) return;
  DramTraffic::ByRun& bytes = burst.first.writes ? traffic_.written : traffic_.read;
  // The parts of a line that are written while it is held leave together, but each costs L2 a turn.
  const int run = static_cast<int>(std::bit_width(sectors)) - 1;
  const bool is_part = burst.first.writes && sectors < cache_line_bytes / sector_bytes;
  bytes[is_part ? run + 1 : run] += std::ldexp(sectors * sector_bytes, thinning_);
}

DramTraffic L2Cache::run(std::vector<Touch> touches, int thinning) {
  if (std::exchange(thinning_, thinning) != thinning) {
    entries_.remove_if([&](const Entry& entry) {
      if (is_followed(entry.granule, thinning)) return false;
      lines_ -= lines_in(entry.held);
      return places_.erase(entry.granule) != 0;
    });
  }
  std::ranges::stable_sort(touches, {},
                           [](const Touch& it) { return std::tie(it.time, it.block); });

  std::map<int, std::pair<int, int>> loads;  // Each one's slow sectors, and all.
  std::unordered_map<std::uint64_t, std::uint16_t> loaded;
  int writes = 0;
  int far_writes = 0;
  std::map<int, std::uint64_t> last_written;  // By each instruction.
  for (const Touch& touch : touches) {
    Entry& entry = use(touch.granule);
    lines_ -= lines_in(entry.held);
    if (touch.writes) {
      if ((touch.sectors & ~entry.dirty) != 0) {
        ++writes;
        const std::uint64_t step =
            apart(std::exchange(last_written[touch.instruction], touch.granule), touch.granule);
        far_writes += step * granule_bytes > ordered_bytes ? 1 : 0;
      }
      add(entry.write, touch, touch.sectors & ~entry.dirty);
      entry.dirty |= touch.sectors;
      entry.held |= touch.sectors;
    } else {
      const std::uint16_t missing = in_pairs(touch.sectors & ~entry.held) & ~entry.held;
      const bool on_its_way = touch.time - entry.read.first.time < touch.spell / 2;
      auto& [slow, all] = loads[touch.instruction];
      slow += std::popcount<std::uint16_t>(touch.sectors &
                                           (missing | (on_its_way ? entry.read.sectors : 0)));
      all += std::popcount(touch.sectors);
      loaded[touch.granule] |= touch.sectors;
      add(entry.read, touch, missing);
      entry.held |= missing;
    }
    lines_ += lines_in(entry.held);
    while (std::cmp_greater(lines_ * cache_line_bytes << thinning, bytes_)) drop_oldest();
  }
  for (const Touch& touch : touches) {
    if (const auto place = places_.find(touch.granule); place != places_.end()) {
      close(place->second->read);
      close(place->second->write);
    }
  }
  for (const auto& [instruction, sectors] : loads)
    traffic_.miss_rates[instruction] = static_cast<double>(sectors.first) / sectors.second;
  for (const auto& [granule, sectors] : loaded)
    traffic_.footprint += std::ldexp(std::popcount(sectors) * sector_bytes, thinning);
  traffic_.unordered = static_cast<double>(far_writes) / std::max(writes, 1);
  return std::exchange(traffic_, {});
}

}  // namespace warplab::forecast
