#pragma once

#include <vector>

#include "simulator/lane_data.hpp"
#include "simulator/watchpoint.hpp"

namespace warplab::sim {

/// A block's global stores and atomics that have not taken effect yet. Blocks that run side by side
/// only read the memory, and their logs are applied in the order of the grid.
class WriteLog {
 public:
  /// For a store, or an atomic whose result is not used.
  void add(const Access& access, const Access::Piece& piece);

  /// Whether a load might want bytes that are still in the log.
  [[nodiscard]] bool may_hold(const Access& access, const Access::Piece& piece) const;

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::size_t bytes() const { return used_ + entries_.size() * sizeof(Entry); }

  /// Writes what falls in one of so many parts of the memory. Threads can take a part each, and the
  /// writes to any one byte keep their order.
  void apply(std::size_t part, std::size_t parts) const;

  void clear();

  Stores at_watchpoint;  ///< They count when the log is applied.

 private:
  struct Range {
    std::uint8_t* first = nullptr;
    std::uint8_t* end = nullptr;

    [[nodiscard]] bool meets(const Range& other) const {
      return first < other.end && other.first < end;
    }
  };

  struct Entry {
    Range range;
    const Op* op = nullptr;
    std::uint32_t payload = 0;  // Where its own starts.
    int lanes = 0;  // With an address each in the payload. 0 for a store that fills its range.
  };

  struct Hull {
    const Region* region = nullptr;
    Range range;
  };

  static Range range_of(const Access& access, const Access::Piece& piece);
  std::uint8_t* extend(std::size_t bytes);

  std::vector<Entry> entries_;
  std::vector<Hull> hulls_;
  std::vector<std::uint8_t> payload_;
  std::size_t used_ = 0;
};

}  // namespace warplab::sim
