#pragma once

#include <optional>
#include <span>

#include "harness/workload.hpp"
#include "harness/wrong/element_set.hpp"

/// The loops over every byte of a buffer.
namespace warplab {

void draw_bytes(std::span<std::uint8_t> bytes, std::uint64_t seed);
void draw_floats(std::span<std::uint8_t> bytes, std::uint64_t seed, float low, float high);

/// The first byte that is not the garbage of `seed`, for bytes that came from `address`.
std::optional<std::uint64_t> first_not_garbage(std::span<const std::uint8_t> bytes, Address address,
                                               std::uint64_t seed);

/// Stands for a large buffer's bytes, so that no copy of them need be kept.
using Digest = std::vector<std::size_t>;
Digest digest_of(std::span<const std::uint8_t> bytes);

/// An output as a call has left it.
struct Actual {
  const Storage& storage;
  const Part& part;
  std::span<const std::uint8_t> bytes;
  std::uint64_t garbage_seed = 0;  ///< Of what it held before.
  bool is_excerpt = false;  ///< Only some blocks have run, so only what they have written counts.

  [[nodiscard]] Address address_of(std::uint64_t index) const {
    return storage.extent(part).address + index * part.element_bytes();
  }
  [[nodiscard]] std::uint64_t count() const { return bytes.size() / part.element_bytes(); }

  /// Whether an element holds its garbage still, or in an input's place that input's value.
  [[nodiscard]] bool is_as_it_was(std::uint64_t index) const;

  /// Without a rest that the reference leaves free.
  [[nodiscard]] Actual cut_to(const Expected& expected) const;
};

struct Mismatch {
  std::uint64_t first = 0;  ///< An index of an element, or of a reference's entry.
  std::uint64_t count = 0;
};

struct Comparison;
Comparison comparison_of(const Actual& actual, const Expected& expected);

/// The entries of the reference that the output does not hold.
Mismatch compare(const Actual& actual, const Expected& expected);

struct WrongElements {
  ElementSet all;
  ElementSet unwritten;   ///< Those that are as they were.
  ElementSet miswritten;  ///< The others, but for those that must be left as they were.
};

WrongElements wrong_elements(const Actual& actual, const Expected& expected);

/// The elements of an array that have this value.
Mismatch find_element(std::span<const std::uint8_t> array, std::span<const std::uint8_t> value);

ElementSet changed_elements(const Actual& actual);

/// Stands for an array's elements, in whatever order.
std::uint64_t sum_of_hashes(std::span<const std::uint8_t> bytes, const Layout& layout);

}  // namespace warplab
