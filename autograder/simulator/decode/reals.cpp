#include "simulator/decode/reals.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace warplab::sim {
namespace {

struct HalfFormat {
  int fraction_bits;
  int bias;

  explicit HalfFormat(bool brain) : fraction_bits(brain ? 7 : 10), bias(brain ? 127 : 15) {}
  [[nodiscard]] int infinity() const { return (2 * bias + 1) << fraction_bits; }
};

constexpr u16 half_sign = 0x8000;
constexpr u16 half_nan = 0x7fff;

/// A zero of the same sign in place of `value`, if the exponent field of `judge` is below `least`.
Register zero_below(Emitter& out, Register value, ptx::Type type, Register judge, u64 least) {
  const int width = is_half(type) ? 16 : type.width;
  const int fraction_bits = is_half(type)
                                ? HalfFormat(type.family == ptx::Type::brain).fraction_bits
                            : width == 32 ? 23
                                          : 52;
  return with_cell(type, [&]<typename T>(T) {
    return out.apply(
        [](T a, T size, T sign, T limit) { return (size & (sign - 1)) < limit ? a & sign : a; },
        value, judge, out.constant(u64{1} << (width - 1), value.wide),
        out.constant(least << fraction_bits, value.wide));
  });
}

/// A double as the narrower `type`.
Register narrowed(Emitter& out, Register value, ptx::Type type, int rounding) {
  if (!is_half(type)) {
    return out.apply_rounded(
        rounding, [](double a) { return static_cast<float>(a); }, value);
  }
  return out.apply_rounded(
      rounding, [](double a, bool brain) { return half_from_double(a, brain); }, value,
      out.constant(type.family == ptx::Type::brain ? 1 : 0));
}

}  // namespace

u16 half_from_double(double value, bool brain) {
  const HalfFormat format(brain);
  if (std::isnan(value)) return half_nan;
  const int sign = std::signbit(value) ? half_sign : 0;
  if (std::isinf(value)) return sign | format.infinity();
  const int exponent = std::max(std::ilogb(value), 1 - format.bias);
  const double units =
      std::fabs(std::nearbyint(std::ldexp(value, format.fraction_bits - exponent)));
  // The leading one of `units`, and any carry out of it, land in the exponent's field.
  const int bits = ((exponent + format.bias - 1) << format.fraction_bits) + static_cast<int>(units);
  const int mode = std::fegetround();
  const bool overflows = mode == FE_TONEAREST || mode == (sign != 0 ? FE_DOWNWARD : FE_UPWARD);
  return sign | std::min(bits, format.infinity() - (overflows ? 0 : 1));
}

double double_from_half(u16 bits, bool brain) {
  const float value = brain ? float_from_brain(bits) : float_from_half(bits);
  return std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value;
}

Register unpack_real(Emitter& out, Register value, ptx::Type type, bool flush, int part) {
  if (part == 1) value = out.apply([](u32 a) { return a >> 16; }, value);
  if (flush) value = zero_below(out, value, type, value, 1);
  if (!is_half(type)) return value;
  return out.apply([](u16 a, bool brain) { return double_from_half(a, brain); }, value,
                   out.constant(type.family == ptx::Type::brain ? 1 : 0));
}

Register widened(Emitter& out, Register value) {
  return value.wide ? value : out.apply([](float a) { return double{a}; }, value);
}

Finish::Finish(Form& form)
    : rounding(form.take_rounding()),
      flush(form.take("ftz")),
      saturate(form.take("sat")),
      relu(form.take("relu")),
      stays_finite(form.take("satfinite")) {}

Register pack_real(Emitter& out, Register value, ptx::Type type, const Finish& finish) {
  if (finish.saturate || finish.relu) {
    value = with_real(value, [&]<typename T>(T) {
      return finish.relu ? out.apply([](T a) { return a <= 0 ? T{0} : a; }, value)
                         : out.apply([](T a) { return a > 0 ? std::min(a, T{1}) : T{0}; }, value);
    });
  }
  if (is_half(type) || type.width == 64) value = widened(out, value);
  if (!value.wide || type.width == 64) {
    return finish.flush ? zero_below(out, value, type, value, 1) : value;
  }
  if (finish.stays_finite) {
    const bool brain = type.family == ptx::Type::brain;
    const double largest = double_from_half(HalfFormat(brain).infinity() - 1, brain);
    value = out.apply([](double a, double most) { return std::clamp(a, -most, most); }, value,
                      out.constant(std::bit_cast<u64>(largest), true));
  }
  if (!finish.flush) return narrowed(out, value, type, finish.rounding);
  // The GPU flushes what is too small when rounded to full precision, as twice the value is, even
  // if the coarser steps of subnormal numbers would round it up to a normal one.
  const Register twice = out.apply([](double a) { return 2 * a; }, value);
  const Register judge = narrowed(out, twice, type, finish.rounding);
  return zero_below(out, narrowed(out, value, type, finish.rounding), type, judge, 2);
}

Register join_halves(Emitter& out, Register low, Register high) {
  return out.apply([](u16 a, u16 b) { return u32{b} << 16 | a; }, low, high);
}

}  // namespace warplab::sim
