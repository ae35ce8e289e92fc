#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "device/layout.hpp"

namespace warplab {

/// What an output must hold: an entry for each element, or for each of a sample. An entry is the
/// element's very bytes, or a NearOf.
struct Expected {
  std::shared_ptr<const void> owner;
  std::span<const std::uint8_t> bytes;
  const Layout* near = nullptr;  ///< Of a NearOf's value.
  std::uint64_t count = 0;       ///< Of entries.
  bool is_sample = false;
  std::vector<std::uint64_t> places{};  ///< Then each entry's element, in order.

  [[nodiscard]] const std::uint8_t* entry(std::uint64_t at) const {
    return bytes.data() + at * (bytes.size() / count);
  }
  [[nodiscard]] bool must_be_kept(std::uint64_t at) const;

  /// Whether the task leaves all of the output as it was.
  [[nodiscard]] bool asks_for_nothing() const;
};

/// How a suite has said what an output must hold. It is computed from what the inputs then hold.
struct Reference {
  enum class Piece : std::uint8_t { whole, element, row };

  /// Gives the entries of those pieces, one after another.
  std::function<Expected(std::span<const std::uint64_t> pieces)> compute{};
  Piece piece = Piece::whole;
  bool any_order = false;
  bool free_rest = false;  ///< It may be shorter than the output, whose rest may hold anything.
};

}  // namespace warplab
