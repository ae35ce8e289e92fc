#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "ptx/module.hpp"
#include "simulator/decode/form.hpp"
#include "simulator/lanes.hpp"

/// Turns a lambda on one lane's values into a loop over whole registers.
namespace warplab::sim {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

inline constexpr ptx::Type b32{ptx::Type::bits, 32};
inline constexpr ptx::Type b64{ptx::Type::bits, 64};
inline constexpr ptx::Type pred{ptx::Type::predicate, 32};

template <typename T>
inline constexpr int bits_of = 8 * sizeof(T);

/// How a register keeps a T.
template <typename T>
using Cell = std::conditional_t<sizeof(T) == 8, u64, u32>;

template <typename T>
T from_cell(Cell<T> cell) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(cell);
  } else {
    return static_cast<T>(cell);
  }
}

template <typename T>
Cell<T> to_cell(T value) {
  if constexpr (std::is_same_v<T, float>) {
    constexpr u32 gpu_nan = 0x7fffffff;  // The only NaN that single-precision units produce.
    return std::isnan(value) ? gpu_nan : std::bit_cast<u32>(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<u64>(value);
  } else {
    return static_cast<Cell<T>>(value);
  }
}

template <typename Lambda, typename Call = decltype(&Lambda::operator())>
struct Lanewise;

template <typename Lambda, typename R, typename... Args>
struct Lanewise<Lambda, R (Lambda::*)(Args...) const> {
  static constexpr bool wide_result = sizeof(R) == 8;
  static constexpr std::array<bool, sizeof...(Args)> wide_inputs{(sizeof(Args) == 8)...};

  static void compute(void* result, const void* a, const void* b, const void* c, const void* d) {
    loop(static_cast<Cell<R>*>(result), {a, b, c, d}, std::index_sequence_for<Args...>{});
  }

  template <std::size_t... At>
  static void loop(Cell<R>* result, std::array<const void*, 4> inputs,
                   std::index_sequence<At...> /*all*/) {
    // The result is either one of the inputs or apart from them, so no lane depends on another.
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
    for (int lane = 0; lane < warp_size; ++lane) {
      result[lane] = to_cell<R>(
          Lambda{}(from_cell<Args>(static_cast<const Cell<Args>*>(inputs[At])[lane])...));
    }
  }
};

/// Calls `visit` with a zero of the C++ type for a PTX integer type of 16 bits or more.
template <typename Visit>
auto with_integer(ptx::Type type, Visit visit) {
  require(!type.is_float() && type.width >= 16);
  if (type.width == 16) return type.is_signed() ? visit(s16{}) : visit(u16{});
  if (type.width == 32) return type.is_signed() ? visit(s32{}) : visit(u32{});
  return type.is_signed() ? visit(s64{}) : visit(u64{});
}

/// The same for an operation in which sign and upper bits do not matter.
template <typename Visit>
auto with_cell(ptx::Type type, Visit visit) {
  return type.width == 64 ? visit(u64{}) : visit(u32{});
}

}  // namespace warplab::sim
