#pragma once

#include <bit>

#include "simulator/decode/emitter.hpp"

/// What the floating-point instructions share. Half precision is computed as double and then
/// rounded once, so only `float` and `double` ever reach an operation.
namespace warplab::sim {

/// IEEE half precision, or with `brain` bfloat16. Rounds in the current <cfenv> mode.
u16 half_from_double(double value, bool brain);
double double_from_half(u16 bits, bool brain);

/// These keep a NaN's bits, and a loop over them is a vector loop.
inline float float_from_brain(u32 bits) {
  return std::bit_cast<float>(bits << 16);
}

inline float float_from_half(u32 bits) {
  constexpr u32 infinity = 0x7c00;
  const u32 size = bits & 0x7fff;
  // Adding moves the exponent's bias. A subnormal half is a count of 2^-24.
  const float finite = size < 0x400 ? static_cast<float>(static_cast<int>(size)) * 0x1p-24F
                                    : std::bit_cast<float>((size << 13) + (112 << 23));
  const u32 wide = size >= infinity ? size << 13 | 0x7f800000 : std::bit_cast<u32>(finite);
  return std::bit_cast<float>(wide | (bits & 0x8000) << 16);
}

/// Rounds in a <cfenv> mode, or with `ties_away` as `.rna` does.
inline constexpr int ties_away = -1;
u32 tf32_from_float(u32 bits, int rounding);

inline bool is_half(ptx::Type type) {
  return type.is_float() && (type.width == 16 || type.packed);
}

/// A NaN loses to a number, and -0 is less than +0.
template <bool Greater, bool KeepNan, typename T>
T extreme(T a, T b) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) == KeepNan ? a : b;
  if (a == b) return std::signbit(a) == Greater ? b : a;
  return (a > b) == Greater ? a : b;
}

/// A register of `type` as a float or double. `part` picks a half of a packed pair.
Register unpack_real(Emitter& out, Register value, ptx::Type type, bool flush, int part = 0);

/// A float or double as a double.
Register widened(Emitter& out, Register value);

/// What is done to a result before it is written.
struct Finish {
  int rounding = FE_TONEAREST;
  bool flush = false;
  bool saturate = false;
  bool relu = false;
  bool stays_finite = false;

  /// Takes these modifiers from an instruction.
  explicit Finish(Form& form);
};

/// A float or double as `type`, or as one half of it.
Register pack_real(Emitter& out, Register value, ptx::Type type, const Finish& finish);

Register join_halves(Emitter& out, Register low, Register high);

/// Calls `visit` with a float or a double, whichever `value` holds.
template <typename Visit>
Register with_real(Register value, Visit visit) {
  return value.wide ? visit(double{}) : visit(float{});
}

}  // namespace warplab::sim
