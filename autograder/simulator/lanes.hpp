#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "model/hardware.hpp"

namespace warplab::sim {

template <typename T>
using Lanes = std::array<T, warp_size>;

inline int first_lane(Mask mask) {
  return std::countr_zero(mask);
}

/// The lanes of a mask in rising order: `for (const int lane : LanesOf{mask})`.
struct LanesOf {
  Mask rest = 0;

  int operator*() const { return first_lane(rest); }
  void operator++() { rest &= rest - 1; }
  bool operator==(const LanesOf&) const = default;
  [[nodiscard]] LanesOf begin() const { return *this; }
  [[nodiscard]] static LanesOf end() { return {}; }
};

/// A table lets a loop over the lanes vectorise without shifts.
template <typename Cell>
inline constexpr Lanes<Cell> lane_bits = [] {
  Lanes<Cell> bits{};
  for (int lane = 0; lane < warp_size; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

/// The lanes for which `test(lane)` holds. It is asked of all 32, so that the loop vectorises.
template <typename Test>
Mask lanes_where(Test test) {
  Mask mask = 0;
  for (int lane = 0; lane < warp_size; ++lane)
    mask |= (Mask{0} - static_cast<Mask>(test(lane))) & lane_bits<Mask>[lane];
  return mask;
}

/// Where one value of every lane is kept: one row, or two rows for 64 bits.
/// Narrower values and predicates (0 or 1) take a row too.
struct Register {
  /// In `place`: the value is the same in every warp of a launch, so they share one copy.
  static constexpr std::uint32_t common = 1U << 31;

  std::uint32_t row = 0;  ///< Names the register. No other in its kernel has this one.
  bool wide = false;
  std::uint32_t place = row;  ///< The row that holds it, which others use while it is dead.

  bool operator==(const Register&) const = default;
};

/// Calls `use` with a zero of the type that a register's cells have.
template <typename Use>
void with_cell_of(Register reg, Use use) {
  reg.wide ? use(std::uint64_t{}) : use(std::uint32_t{});
}

/// Copies the values of some lanes, and keeps the rest of `target`.
template <typename Cell, typename Value>
void blend(Cell* __restrict target, const Lanes<Value>& values, Mask lanes) {
  if (lanes == all_lanes) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): a signed load extends its sign.
    for (int lane = 0; lane < warp_size; ++lane) target[lane] = static_cast<Cell>(values[lane]);
    return;
  }
  for (int lane = 0; lane < warp_size; ++lane) {
    const Cell kept = Cell{0} - static_cast<Cell>((Cell{lanes} & lane_bits<Cell>[lane]) == 0);
    target[lane] = (static_cast<Cell>(values[lane]) & ~kept) | (target[lane] & kept);
  }
}

/// A warp's registers. Each is a row of 32 lanes, so that an instruction is one vector loop.
class Registers {
 public:
  /// `common` holds the registers that all warps share, and must outlive this.
  explicit Registers(std::size_t rows = 0, Registers* common = nullptr)
      : rows_(rows), files_{rows_.data(), (common != nullptr ? common : this)->rows_.data()} {}
  Registers(Registers&&) = default;
  Registers& operator=(Registers&&) = default;

  [[nodiscard]] void* at(std::uint32_t place) const {
    return files_[place / Register::common] + place % Register::common;
  }
  [[nodiscard]] void* data(Register reg) { return at(reg.place); }
  [[nodiscard]] const void* data(Register reg) const { return at(reg.place); }

  /// All that is the warp's own.
  [[nodiscard]] std::string_view bytes() const {
    return {reinterpret_cast<const char*>(rows_.data()), rows_.size() * sizeof(Row)};
  }

  template <typename Cell>
  [[nodiscard]] Cell* cells(Register reg) {
    return static_cast<Cell*>(data(reg));
  }
  template <typename Cell>
  [[nodiscard]] const Cell* cells(Register reg) const {
    return static_cast<const Cell*>(data(reg));
  }

  [[nodiscard]] std::uint64_t get(Register reg, int lane) const {
    return reg.wide ? cells<std::uint64_t>(reg)[lane] : cells<std::uint32_t>(reg)[lane];
  }

  void set(Register reg, int lane, std::uint64_t value) {
    if (reg.wide) {
      cells<std::uint64_t>(reg)[lane] = value;
    } else {
      cells<std::uint32_t>(reg)[lane] = static_cast<std::uint32_t>(value);
    }
  }

  void fill(Register reg, std::uint64_t value) {
    with_cell_of(reg, [&]<typename Cell>(Cell) {
      std::fill_n(cells<Cell>(reg), warp_size, static_cast<Cell>(value));
    });
  }

  /// Every lane's value, as a Value.
  template <typename Value>
  [[nodiscard]] Lanes<Value> get_all(Register reg) const {
    Lanes<Value> values;
    with_cell_of(reg, [&]<typename Cell>(Cell) {
      const Cell* const source = cells<Cell>(reg);
      for (int lane = 0; lane < warp_size; ++lane) values[lane] = static_cast<Value>(source[lane]);
    });
    return values;
  }

  template <typename Value>
  void set_some(Register reg, const Lanes<Value>& values, Mask lanes) {
    with_cell_of(reg, [&]<typename Cell>(Cell) { blend(cells<Cell>(reg), values, lanes); });
  }

  /// The lanes in which a predicate is true.
  [[nodiscard]] Mask mask(Register predicate) const {
    const auto* values = cells<std::uint32_t>(predicate);
    return lanes_where([&](int lane) { return values[lane] != 0; });
  }

 private:
  struct alignas(64) Row {
    Lanes<std::uint32_t> cells;
  };

  std::vector<Row> rows_;
  std::array<Row*, 2> files_;
};

}  // namespace warplab::sim
