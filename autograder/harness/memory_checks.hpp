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

  [[nodiscard]] Address address_of(std::uint64_t index) const {
    return storage.extent(part).address + index * part.element_bytes;
  }
  [[nodiscard]] bool is_garbage(std::uint64_t index) const;
};

struct Mismatch {
  std::uint64_t first = 0;  ///< An index of an element.
  std::uint64_t count = 0;
};

Mismatch compare(const Actual& actual, const Expected& expected);

struct WrongElements {
  ElementSet all;
  ElementSet unwritten;   ///< Those that still hold their garbage.
  ElementSet miswritten;  ///< The others, but for those that must be left as they were.
};

WrongElements wrong_elements(const Actual& actual, const Expected& expected);

/// The elements of an array that have this value.
Mismatch find_element(std::span<const std::uint8_t> array, std::span<const std::uint8_t> value);

/// Whether the task leaves all of an output as it was.
bool asks_for_nothing(const Expected& expected);

}  // namespace warplab
