#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <unordered_set>

#include "forecast/demand.hpp"

namespace warplab::forecast {

/// Counts the sectors that are stored in parts with a long time between them. The L2 cache cannot
/// hold a part for long, so it then fetches the rest from device memory.
class PartSectors {
 public:
  explicit PartSectors(double patience) : patience_(patience) {}

  void store(std::uint64_t line, const Demand::Line& stored, double time) {
    for (std::size_t at = 0; at < stored.bytes.size(); ++at) {
      if (stored.bytes[at] == 0 || stored.bytes[at] == whole) continue;
      const auto part = open_.try_emplace(line * stored.bytes.size() + at, Part{time}).first;
      if ((part->second.bytes |= stored.bytes[at]) != whole) continue;
      if (time - part->second.since > patience_) late_.insert(line / lines_in_a_fetch);
      open_.erase(part);
    }
  }

  [[nodiscard]] double late() const { return static_cast<double>(late_.size()); }

  /// Those that another block completes, or none.
  [[nodiscard]] double unfinished() const {
    std::unordered_set<std::uint64_t> fetches;
    for (const auto& [sector, part] : open_)
      fetches.insert(sector / sectors_in_a_line / lines_in_a_fetch);
    return static_cast<double>(fetches.size());
  }

 private:
  static constexpr std::uint32_t whole = ~0U;
  static constexpr int sectors_in_a_line = cache_line_bytes / sector_bytes;
  static constexpr int lines_in_a_fetch = 2;  // Parts that lie so close cost as much as one.

  struct Part {
    double since = 0;
    std::uint32_t bytes = 0;
  };

  double patience_;
  std::unordered_map<std::uint64_t, Part> open_;
  std::unordered_set<std::uint64_t> late_;
};

}  // namespace warplab::forecast
