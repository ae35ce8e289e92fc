#include "analysis/races/access_history.hpp"

#include <algorithm>
#include <span>

namespace warplab {

void AccessHistory::forget_and_shrink() {
  constexpr std::uint64_t big_array_bytes = 1 << 20;
  forget();
  for (auto& [region, shadow] : shadows_) {
    if (region->extent.bytes > big_array_bytes) shadow.bytes = {};
  }
}

void AccessHistory::collect() {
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

void AccessHistory::set_capacity(std::size_t stamps) {
  capacity_ = stamps;
  stamps_.reserve(stamps);  // Growing by copies would double the peak.
}

}  // namespace warplab
