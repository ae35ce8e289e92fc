// Instructions that move a value to another register, type or address space.
#include <algorithm>
#include <cmath>
#include <limits>

#include "simulator/decode/instructions.hpp"
#include "simulator/decode/reals.hpp"

namespace warplab::sim {
namespace {

using ptx::StateSpace;
using ptx::Type;

void pack_elements(Form& form, Operands& in, Type type) {
  const auto& parts = form[1].parts;
  require(parts.size() == 2 || parts.size() == 4);
  const int width = type.width / static_cast<int>(parts.size());
  Register result = in.out.constant(0, type.width == 64);
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    result = with_cell(type, [&]<typename T>(T) {
      return in.out.apply(
          [](T high, u32 low, u32 bits) {
            return static_cast<T>(u64{high} << bits | (low & ((u64{1} << bits) - 1)));
          },
          result, in.read(*part, b32), in.out.constant(width));
    });
  }
  in.write(form[0], result, type);
}

void unpack_elements(Form& form, Operands& in, Type type) {
  const auto& parts = form[0].parts;
  const Register whole = in.read(form[1], type);
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const Register part = with_cell(type, [&]<typename T>(T) {
      return in.out.apply([](T a, u32 bits) { return static_cast<u32>(a >> bits); }, whole,
                          in.out.constant(index * type.width / parts.size()));
    });
    in.write(parts[index], part, b32);
  }
}

void move(Form& form, Operands& in) {
  const Type type = form.take_type();
  if (form[1].kind == ptx::Operand::list) return pack_elements(form, in, type);
  if (form[0].kind == ptx::Operand::list) return unpack_elements(form, in, type);
  in.write(form[0], in.read(form[1], type), type);
}

/// A narrow integer extended to its whole register, as its type says.
Register extended(Emitter& out, Register value, Type type) {
  if (type.width >= 32) return value;
  const Register spare = out.constant(32 - type.width);
  return type.is_signed() ? out.apply([](s32 a, u32 by) { return a << by >> by; }, value, spare)
                          : out.apply([](u32 a, u32 by) { return a << by >> by; }, value, spare);
}

u64 largest_of(Type type) {
  return ~u64{0} >> (64 - type.width + (type.is_signed() ? 1 : 0));
}

u64 smallest_of(Type type) {
  return type.is_signed() ? ~largest_of(type) : 0;
}

Register integer_to_integer(Emitter& out, Register value, Type from, Type to, bool saturate) {
  value = extended(out, value, from);
  if (saturate) {
    value = out.apply(
        [](u64 a, bool is_signed, s64 low, u64 high) {
          const auto as_signed = static_cast<s64>(a);
          return is_signed && as_signed < 0 ? static_cast<u64>(std::max(as_signed, low))
                                            : std::min(a, high);
        },
        out.resized(value, true, from.is_signed()), out.constant(from.is_signed() ? 1 : 0),
        out.constant(smallest_of(to), true), out.constant(largest_of(to), true));
  }
  return extended(out, out.resized(value, to.width == 64, from.is_signed()), to);
}

/// The host converts an unsigned zero by subtracting, which gives -0 when rounding down. A
/// compiler expects rounding to the nearest, and would drop a test for zero that it could see
/// through.
template <typename Real, typename T>
Real converted(T value) {
  if constexpr (std::is_unsigned_v<T>) {
    const volatile T unseen = value;
    if (unseen == 0) return 0;
  }
  return static_cast<Real>(value);
}

/// Folds the bits that a double might lose into one that it keeps, so that only a later, coarser
/// rounding has any effect.
template <typename T>
T fitted_to_double(T value) {
  constexpr T lost = 0x7ff;
  const bool small = value >> 53 == 0 || value >> 53 == static_cast<T>(-1);
  return small || (value & lost) == 0 ? value : (value & ~lost) | (lost + 1);
}

Register integer_to_real(Emitter& out, Register value, Type from, Type to, int rounding) {
  value = extended(out, value, from);
  from.width = std::max(from.width, 32);
  return with_integer(from, [&]<typename T>(T) {
    if constexpr (sizeof(T) == 8) {
      if (is_half(to)) value = out.apply([](T a) { return fitted_to_double(a); }, value);
    }
    if (to.width == 32)
      return out.apply_rounded(
          rounding, [](T a) { return converted<float>(a); }, value);
    return out.apply_rounded(
        rounding, [](T a) { return converted<double>(a); }, value);
  });
}

Register whole_number(Emitter& out, Register value, int rounding) {
  return with_real(value, [&]<typename T>(T) {
    return out.apply_rounded(
        rounding, [](T a) { return std::nearbyint(a); }, value);
  });
}

/// Clamps to the target's range. A NaN gives 0, or the top bit if 64 bits are involved.
Register real_to_integer(Emitter& out, Register whole, Type from, Type to) {
  const u64 for_nan = from.width == 64 || to.width == 64 ? u64{1} << (to.width - 1) : 0;
  const Register result = with_real(whole, [&]<typename T>(T) {
    return out.apply(
        [](T a, s64 low, u64 high, u64 nan) {
          if (std::isnan(a)) return nan;
          if (a >= static_cast<T>(high)) return high;
          if (a <= static_cast<T>(low)) return static_cast<u64>(low);
          return a < 0 ? static_cast<u64>(static_cast<s64>(a)) : static_cast<u64>(a);
        },
        whole, out.constant(smallest_of(to), true), out.constant(largest_of(to), true),
        out.constant(for_nan, true));
  });
  return extended(out, out.resized(result, to.width == 64), to);
}

void convert(Form& form, Operands& in) {
  if (convert_narrow(form, in)) return;
  Emitter& out = in.out;
  const Type to = form.take_type();
  const Type from = form.take_type();
  const bool to_whole =
      std::ranges::any_of(std::array{"rni", "rzi", "rmi", "rpi"},
                          [&](const char* word) { return form.instruction().has(word); });
  Finish finish(form);
  // `.ftz` is for `.f32` only, and the GPU ignores it on the way to `.f16`.
  const bool flush_source = finish.flush && from.width == 32 && to != Type{Type::ieee, 16};
  finish.flush = finish.flush && to.width == 32 && !to.packed;
  const auto converted = [&](const ptx::Operand& operand) {
    Register value = in.read(operand, from);
    if (!from.is_float()) {
      if (!to.is_float()) return integer_to_integer(out, value, from, to, finish.saturate);
      return pack_real(out, integer_to_real(out, value, from, to, finish.rounding), to, finish);
    }
    value = unpack_real(out, value, from, flush_source);
    if (to_whole) value = whole_number(out, value, finish.rounding);
    return to.is_float() ? pack_real(out, value, to, finish)
                         : real_to_integer(out, value, from, to);
  };
  require(!from.packed);
  const Register first = converted(form[1]);
  in.write(form[0], to.packed ? join_halves(out, converted(form[2]), first) : first, to);
}

/// Global, constant and parameter addresses are generic addresses already.
Address window_of(StateSpace space) {
  if (space == StateSpace::shared) return shared_window;
  return space == StateSpace::local ? local_window : 0;
}

void convert_address(Form& form, Operands& in) {
  const Address window = window_of(form.take_space());
  const Register step = in.out.constant(form.take("to") ? -window : window, true);
  require(form.take("u64"));
  const Register address = in.read(form[1], b64);
  in.write(form[0],
           window == 0 ? address : in.out.apply([](u64 a, u64 b) { return a + b; }, address, step),
           b64);
}

void test_space(Form& form, Operands& in) {
  const StateSpace space = form.take_space();
  const Register address = in.read(form[1], b64);
  require(space == StateSpace::global || window_of(space) != 0);
  const bool own_block = space == StateSpace::shared && !form.instruction().has("shared::cluster");
  const Register result =
      space == StateSpace::global
          ? in.out.apply([](u64 a) { return a < shared_window || a >= code_window; }, address)
          : in.out.apply(
                [](u64 a, u64 window, u64 bytes) { return a - window < bytes; }, address,
                in.out.constant(window_of(space), true),
                in.out.constant(own_block ? 1 << SharedLayout::rank_shift : window_bytes, true));
  in.write(form[0], result, pred);
}

}  // namespace

const Family& move_instructions() {
  static const Family family{
      {"mov", move}, {"cvt", convert}, {"cvta", convert_address}, {"isspacep", test_space}};
  return family;
}

}  // namespace warplab::sim
