#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "model/hardware.hpp"

namespace warplab::forecast {

constexpr std::uint64_t scrambled(std::uint64_t value) {
  value = (value ^ value >> 31) * 0x9e3779b97f4a7c15;
  return (value ^ value >> 29) * 0xbf58476d1ce4e5b9;
}

/// A line takes its whole place, however few of its sectors have been asked for.
class L1Cache {
 public:
  struct Line {
    std::uint64_t tag = ~std::uint64_t{0};
    double ready = 0;  ///< When the last of its sectors arrives.
    std::uint32_t used = 0;
    std::uint8_t sectors = 0;
  };

  explicit L1Cache(int bytes) : sets_(std::max(bytes / cache_line_bytes / ways, 1)) {}

  /// A line that is not there comes empty, in place of the one that was used longest ago.
  Line& line(std::uint64_t tag) {
    Set& set = sets_[(scrambled(tag) >> 32) * sets_.size() >> 32];
    auto* found = std::ranges::find(set, tag, &Line::tag);
    if (found == set.end()) *(found = std::ranges::min_element(set, {}, &Line::used)) = {tag};
    found->used = ++uses_;
    return *found;
  }

 private:
  static constexpr int ways = 8;
  using Set = std::array<Line, ways>;

  std::vector<Set> sets_;
  std::uint32_t uses_ = 0;
};

}  // namespace warplab::forecast
