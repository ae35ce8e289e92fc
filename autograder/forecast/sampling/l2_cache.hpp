#pragma once

#include <cstdint>
#include <list>
#include <unordered_map>
#include <vector>

#include "forecast/sampling/sample.hpp"

namespace warplab::forecast {

/// A block uses sectors of one granule that it has not used lately.
struct Touch {
  std::uint64_t granule = 0;
  std::uint64_t block = 0;
  double time = 0;  ///< In the lives of blocks, since the launch began.
  float spell = 1;  ///< The part of the block's life that `time` is exact to.
  int instruction = 0;
  std::uint16_t sectors = 0;
  bool writes = false;
};

/// One in 2^thinning granules is followed. Neighbours get values far apart, so that any array has
/// very nearly its due.
constexpr bool is_followed(std::uint64_t granule, int thinning) {
  return static_cast<std::uint32_t>(granule) * 0x9e3779b9U <= ~0U >> thinning;
}

/// A cache that drops what was used longest ago. It follows a fixed part of all addresses, with the
/// same part of the capacity, and so misses as often as the whole would.
class L2Cache {
 public:
  explicit L2Cache(std::uint64_t bytes) : bytes_(bytes) {}

  /// One launch's touches, in any order. What it leaves is there for the next.
  DramTraffic run(std::vector<Touch> touches, int thinning);

 private:
  /// Sectors of a granule that move at much the same time.
  struct Burst {
    std::uint16_t sectors = 0;
    Touch first;
  };

  struct Entry {
    std::uint64_t granule = 0;
    std::uint16_t held = 0;
    std::uint16_t dirty = 0;
    Burst read;
    Burst write;
  };

  Entry& use(std::uint64_t granule);
  void drop_oldest();
  void add(Burst& burst, const Touch& touch, std::uint16_t sectors);
  void close(Burst& burst);

  std::uint64_t bytes_;
  std::list<Entry> entries_;  // The last used first.
  std::unordered_map<std::uint64_t, std::list<Entry>::iterator> places_;
  std::int64_t lines_ = 0;
  int thinning_ = 0;
  DramTraffic traffic_;
};

}  // namespace warplab::forecast
