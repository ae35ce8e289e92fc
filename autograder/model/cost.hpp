#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/hardware.hpp"

namespace warplab {

constexpr double real(std::uint64_t count) {
  return static_cast<double>(count);
}

/// A line of source code. Line 0 means that it is not known.
struct SourceLine {
  std::string file;
  int line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

enum class Space : std::uint8_t { global, shared, local, constant };
enum class Operation : std::uint8_t { load, store, atomic };

std::string_view name(Space space);
std::string_view name(Operation operation);

/// "sector", "wavefront" or "turn".
std::string_view cost_unit(Space space);

/// What one warp asks of memory with one instruction.
struct Request {
  Space space = Space::global;
  Operation operation = Operation::load;
  int width = 4;  ///< Bytes for each lane.
  Mask lanes = 0;
  std::array<Address, warp_size> addresses{};
};

/// A request that really ran, to show as a picture.
struct Example {
  std::string warp;  ///< Such as "block (0,1), warp 3".
  Request request;
  int cost = 0;
  int ideal = 0;
};

/// Sums over requests. Costs are in the cost_unit() of their space.
struct Traffic {
  std::uint64_t requests = 0;
  std::uint64_t cost = 0;
  std::uint64_t ideal = 0;
  std::uint64_t bytes = 0;  ///< Over all active lanes.

  Traffic& operator+=(const Traffic& other);

  /// Cost over ideal, or 1 with no requests.
  [[nodiscard]] double ratio() const;
};

/// All the requests of one kind that one source line made of one array.
struct LineCost {
  SourceLine where;
  Space space = Space::global;
  Operation operation = Operation::load;
  Traffic traffic;
  bool upper_bound = false;  ///< ptxas may make this line cheaper in a way we cannot foresee.
  Example worst;
  std::string array{};   ///< "tile", or "the array allocated on line 31". Empty if it is not known.
  std::string kernel{};  ///< One that runs the line. It is not stored.
  /// For an atomic that is a loop around a compare-and-swap: how often a warp went round again.
  std::optional<std::uint64_t> retries{};
};

/// "`tile`", or a description as it is.
std::string array_text(const LineCost& line);

/// With the arrays of each line taken together.
std::vector<LineCost> whole_lines(const std::vector<LineCost>& lines);

/// The sum over the lines of one space and operation.
Traffic total(const std::vector<LineCost>& lines, Space space, Operation operation);

}  // namespace warplab
