#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "likeness/traits.hpp"

namespace warplab::likeness {

/// Some traits, each split by its weight into a rare part and a common one.
struct Amount {
  double rare = 0;
  double common = 0;

  Amount& operator+=(const Amount& other) {
    rare += other.rare;
    common += other.common;
    return *this;
  }

  Amount operator-(const Amount& other) const { return {rare - other.rare, common - other.common}; }
};

/// Which files have which traits of one kind, and so what each trait is worth as evidence.
class TraitIndex {
 public:
  /// Everyone was shown these.
  void give(const Traits& traits);
  [[nodiscard]] bool was_shown(std::uint64_t hash) const;

  /// The next file. Only those `in_class` make a trait less rare.
  void add(const Traits& traits, bool in_class);

  /// 1 for a trait that at most two answers have, falling with the logarithm of their number to 0
  /// for one that half of the class has. What was given weighs nothing.
  [[nodiscard]] double weight(std::uint64_t hash) const;

  /// What a file has in common with each file, and what each has in all.
  [[nodiscard]] std::vector<Amount> shared_with(std::size_t file) const;
  [[nodiscard]] std::vector<Amount> amounts() const;

  [[nodiscard]] bool has(std::size_t file, std::uint64_t hash) const;

  /// How many traits both files have that were not given, however common they are.
  [[nodiscard]] double own_in_both(std::size_t one, std::size_t other) const;

 private:
  struct Holders {
    std::vector<std::uint32_t> files;
    std::uint64_t company = 0;  // A hash of `files`.
    std::size_t in_class = 0;
    bool shown = false;  // To everyone.
    bool own = false;    // In at least one file.

    [[nodiscard]] bool is_given() const { return shown || !own; }
  };

  [[nodiscard]] Amount amount_of(std::uint64_t hash) const;

  std::unordered_map<std::uint64_t, Holders> holders_;
  std::unordered_map<std::uint64_t, std::ptrdiff_t> traits_in_company_;
  std::vector<std::vector<std::uint64_t>> files_;  // Each sorted, with no hash twice.
  std::size_t class_size_ = 0;
};

}  // namespace warplab::likeness
