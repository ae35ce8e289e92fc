#include "analysis/races/shadow_memory.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace warplab {

void ShadowMemory::forget_and_shrink() {
  constexpr std::uint64_t big_array_bytes = 1 << 20;
  forget();
  for (auto& [region, shadow] : shadows_) {
    if (region->extent.bytes > big_array_bytes) shadow.bytes = {};
  }
}

void ShadowMemory::withdraw_load(const sim::Region& region, std::uint64_t offset, int bytes,
                                 const Moment& thread, std::size_t op, Mask heirs) {
  const int shift = bytes >= 4 ? word_shift : 0;
  const Layer& layer = shift == word_shift ? shadow(region).words : shadow(region).bytes;
  const std::uint64_t first = (offset + skew(region)) >> shift;
  for (const int slot : {+plain_load, plain_load + 1}) {
    if (!layer[slot].records) continue;
    const Record heir = slot == plain_load ? std::bit_width(heirs) - 1 : std::countr_zero(heirs);
    for (Record& record : std::span(&layer[slot].records[first], bytes >> shift)) {
      if (record < floor_ || stamp(record).op != op) continue;
      const Moment made = moment(record);
      if (made.block == thread.block && made.warp == thread.warp && made.lane == thread.lane)
        record = heirs != 0 ? (record & ~lane_bits) | heir : 0;
    }
  }
}

void ShadowMemory::collect() {
  std::vector<Cells*> in_use;
  std::size_t cell_count = 0;
  for (auto& [region, shadow] : shadows_) {
    for (Layer* layer : {&shadow.words, &shadow.bytes}) {
      for (Cells& cells : *layer) {
        if (cells.newest < floor_) cells = {};
        if (cells.records) in_use.push_back(&cells);
        cell_count += cells.count;
      }
    }
  }
  // A collection reads every cell, so it waits for work in proportion.
  const std::size_t worth_collecting = std::min(cell_count / 8, max_stamps / 2);
  if (stamps_.size() < worth_collecting && !numbers_spent()) return set_capacity(worth_collecting);

  const auto records_of = [](const Cells* cells) {
    return std::span(cells->records.data(), cells->count);
  };

  std::vector<Record> renumbered(stamps_.size());  // 0 for a stamp that no record names.
  for (const Cells* cells : in_use) {
    for (const Record record : records_of(cells)) {
      if (record >= floor_) renumbered[index_of(record)] = 1;
    }
  }
  std::size_t kept = 0;
  for (std::size_t index = 0; index < stamps_.size(); ++index) {
    if (renumbered[index] == 0) continue;
    renumbered[index] = lowest_floor + static_cast<Record>(kept << stamp_shift);
    stamps_[kept++] = stamps_[index];
  }
  if (kept > max_stamps / 2) {  // A launch this large is checked in parts.
    *this = {};
    return;
  }

  for (Cells* cells : in_use) {
    cells->newest = lowest_floor + static_cast<Record>(kept << stamp_shift);
    for (Record& record : records_of(cells)) {
      if (record == 0) continue;  // A store would make an untouched page take memory.
      record = record < floor_ ? 0 : renumbered[index_of(record)] | (record % lowest_floor);
    }
  }
  floor_ = lowest_floor;
  stamps_.resize(kept);
  set_capacity(std::max({2 * kept, worth_collecting, first_capacity}));
}

void ShadowMemory::set_capacity(std::size_t stamps) {
  capacity_ = stamps;
  stamps_.reserve(stamps);  // Growing by copies would double the peak.
}

}  // namespace warplab
