#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "model/hardware.hpp"

namespace warplab {

/// The indices from `first` up to, but without, `end`.
struct Run {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  [[nodiscard]] std::uint64_t length() const { return end - first; }
  bool operator==(const Run&) const = default;
};

/// Some of an array's indices, as a bit for each.
class ElementSet {
 public:
  explicit ElementSet(std::uint64_t size) : size_(size), words_(size / 64 + 1) {}

  /// Threads may add at once to ranges that start at multiples of 64.
  void add(std::uint64_t index) { words_[index / 64] |= std::uint64_t{1} << index % 64; }

  [[nodiscard]] bool has(std::uint64_t index) const {
    return (words_[index / 64] >> index % 64 & 1) != 0;
  }

  /// Of the array.
  [[nodiscard]] std::uint64_t size() const { return size_; }

  [[nodiscard]] std::uint64_t count(Run within) const;
  [[nodiscard]] std::uint64_t count() const { return count({0, size_}); }

  /// The first run of members from `index` on. It is empty if there is none.
  [[nodiscard]] Run run_from(std::uint64_t index) const;

  /// The indices that are no members.
  [[nodiscard]] ElementSet others() const;

  /// From the first member to the last.
  [[nodiscard]] Run hull() const;

  /// How many members have each x, each y and each z.
  [[nodiscard]] std::array<std::vector<std::uint32_t>, 3> projections(Dim3 shape) const;

 private:
  [[nodiscard]] std::uint64_t next(std::uint64_t index, bool member) const;

  std::uint64_t size_;
  std::vector<std::uint64_t> words_;
};

/// A few runs that hold all the members of a set, and may repeat.
struct Spread {
  Run hull;
  std::vector<Run> runs;
  std::uint64_t period = 0;  ///< If not 0, the runs are of remainders, and count within the hull.

  /// How many indices of a range lie in the runs, or in their repeats.
  [[nodiscard]] std::uint64_t covered(Run within) const;
};

/// The description of a set that is shortest, if the indices that it covers wrongly must be listed
/// too. So a period is found only where chance would not give it. The set must have a member.
///
/// Example: 31, 63, 95 and 127 give the run from 31 to 32, with a period of 32.
Spread spread_of(const ElementSet& set);

}  // namespace warplab
