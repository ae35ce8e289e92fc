#include <algorithm>

#include "simulator/decode/instructions.hpp"

namespace warplab::sim {
namespace {

/// The lowest `count` bits, for any count.
constexpr u64 low_bits(u64 count) {
  return count >= 64 ? ~u64{0} : (u64{1} << count) - 1;
}

void logic(Form& form, Operands& in) {
  const ptx::Type type = form.take_type();
  const std::string& opcode = form.opcode();
  const Register a = in.read(form[1], type);
  const Register b = opcode == "not" ? in.out.constant(type == pred ? 1 : ~u64{0}, a.wide)
                                     : in.read(form[2], type);
  const Register result = with_cell(type, [&]<typename T>(T) {
    if (opcode == "and") return in.out.apply([](T x, T y) { return x & y; }, a, b);
    if (opcode == "or") return in.out.apply([](T x, T y) { return x | y; }, a, b);
    return in.out.apply([](T x, T y) { return x ^ y; }, a, b);
  });
  in.write(form[0], result, type);
}

void logical_not(Form& form, Operands& in) {
  const ptx::Type type = form.take_type();
  const Register result = with_integer(type, [&]<typename T>(T) {
    return in.out.apply([](T a) -> T { return a == 0; }, in.read(form[1], type));
  });
  in.write(form[0], result, type);
}

u32 look_up_bits(u32 a, u32 b, u32 c, u32 table) {
  u32 result = 0;
  for (u32 row = 0; row < 8; ++row) {
    const u32 matches =
        ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    result |= ((table >> row) & 1) != 0 ? matches : 0;
  }
  return result;
}

void logic_table(Form& form, Operands& in) {
  require(form.take("b32"));
  const Register result = in.out.apply(
      [](u32 a, u32 b, u32 c, u32 table) { return look_up_bits(a, b, c, table); },
      in.read(form[1], b32), in.read(form[2], b32), in.read(form[3], b32), in.read(form[4], b32));
  in.write(form[0], result, b32);
}

/// PTX clamps the count, where C++ leaves a long shift undefined.
void shift(Form& form, Operands& in) {
  const ptx::Type type = form.take_type();
  const Register a = in.read(form[1], type);
  const Register count = in.read(form[2], b32);
  const Register result = with_integer(type, [&]<typename T>(T) {
    if (form.opcode() == "shl") {
      return in.out.apply(
          [](T x, u32 by) { return by < bits_of<T> ? static_cast<T>(x << by) : T{0}; }, a, count);
    }
    return in.out.apply(
        [](T x, u32 by) {
          const auto shifted = static_cast<T>(x >> std::min<u32>(by, bits_of<T> - 1));
          return std::is_signed_v<T> || by < bits_of<T> ? shifted : T{0};
        },
        a, count);
  });
  in.write(form[0], result, type);
}

/// A count of bits from 0 to 32, by the instruction's `.clamp` or `.wrap`.
Register limited_count(Emitter& out, bool wrap, Register count) {
  return wrap ? out.apply([](u32 by) { return by % 32; }, count)
              : out.apply([](u32 by) { return std::min(by, 32U); }, count);
}

bool take_wrap(Form& form) {
  require(form.take_type().width == 32);
  return form.take_one({"wrap", "clamp"}) == "wrap";
}

void funnel_shift(Form& form, Operands& in) {
  Register count = limited_count(in.out, take_wrap(form), in.read(form[3], b32));
  if (form.take_one({"l", "r"}) == "l") count = in.out.apply([](u32 by) { return 32 - by; }, count);
  const Register result =
      in.out.apply([](u32 low, u32 high,
                      u32 by) { return static_cast<u32>((u64{high} << 32 | low) >> by % 64); },
                   in.read(form[1], b32), in.read(form[2], b32), count);
  in.write(form[0], result, b32);
}

void bit_mask(Form& form, Operands& in) {
  const bool wrap = take_wrap(form);
  const Register start = limited_count(in.out, wrap, in.read(form[1], b32));
  const Register length = limited_count(in.out, wrap, in.read(form[2], b32));
  in.write(
      form[0],
      in.out.apply([](u32 at, u32 count) { return static_cast<u32>(low_bits(count) << at % 64); },
                   start, length),
      b32);
}

template <typename T>
T bit_field(T value, u32 start, u32 length) {
  constexpr u32 width = bits_of<T>;
  const u32 kept = start < width ? std::min(length, width - start) : 0;
  const u64 field = (static_cast<u64>(value) >> start % 64) & low_bits(kept);
  const bool negative = std::is_signed_v<T> && length != 0 &&
                        ((value >> std::min(start + length - 1, width - 1)) & 1) != 0;
  return static_cast<T>(negative ? field | ~low_bits(kept) : field);
}

/// `bfe`, and `szext`, which is a field that starts at bit 0.
void extract_field(Form& form, Operands& in) {
  const ptx::Type type = form.take_type();
  const bool extend = form.opcode() == "szext";
  const Register start = extend ? in.out.constant(0) : in.read(form[2], b32);
  const Register length = extend ? limited_count(in.out, form.take_one({"wrap", "clamp"}) == "wrap",
                                                 in.read(form[2], b32))
                                 : in.read(form[3], b32);
  const Register result = with_integer(type, [&]<typename T>(T) {
    return in.out.apply([](T a, u8 at, u8 count) { return bit_field(a, at, count); },
                        in.read(form[1], type), start, length);
  });
  in.write(form[0], result, type);
}

void insert_field(Form& form, Operands& in) {
  const ptx::Type type = form.take_type();
  const Register result = with_cell(type, [&]<typename T>(T) {
    return in.out.apply(
        [](T field, T base, u32 start, u32 length) {
          const u32 at = start & 0xff;
          const u32 count = length & 0xff;
          const T ones = count < bits_of<T> ? (T{1} << count % bits_of<T>)-1 : ~T{0};
          const T mask = at < bits_of<T> ? ones << at % bits_of<T> : T{0};
          return static_cast<T>((base & ~mask) | (field << at % bits_of<T> & mask));
        },
        in.read(form[1], type), in.read(form[2], type), in.read(form[3], b32),
        in.read(form[4], b32));
  });
  in.write(form[0], result, type);
}

template <typename T>
T reversed_bits(T value) {
  T result = 0;
  for (int bit = 0; bit < bits_of<T>; ++bit) result = result << 1 | ((value >> bit) & 1);
  return result;
}

void count_or_reverse(Form& form, Operands& in) {
  const ptx::Type type = form.take_type();
  const Register a = in.read(form[1], type);
  const Register result = with_cell(type, [&]<typename T>(T) {
    if (form.opcode() == "popc") return in.out.apply([](T x) { return std::popcount(x); }, a);
    if (form.opcode() == "clz") return in.out.apply([](T x) { return std::countl_zero(x); }, a);
    return in.out.apply([](T x) { return reversed_bits(x); }, a);
  });
  in.write(form[0], result, type);
}

void find_top_bit(Form& form, Operands& in) {
  const ptx::Type type = form.take_type();
  const Register as_shift = in.out.constant(form.take("shiftamt") ? 1 : 0);
  const Register result = with_integer(type, [&]<typename T>(T) {
    return in.out.apply(
        [](T a, bool shift) {
          const int zeros =
              std::countl_zero(static_cast<std::make_unsigned_t<T>>(a >= T{} ? a : ~a));
          if (zeros == bits_of<T>) return -1;
          return shift ? zeros : bits_of<T> - 1 - zeros;
        },
        in.read(form[1], type), as_shift);
  });
  in.write(form[0], result, b32);
}

s32 nth_set_bit(u32 mask, u32 base, s32 offset) {
  if (offset == 0) return base < 32 && ((mask >> base) & 1) != 0 ? static_cast<s32>(base) : -1;
  s64 left = std::abs(s64{offset});
  for (u32 at = base; at<32; at += offset> 0 ? 1 : -1) {
    if (((mask >> at) & 1) != 0 && --left == 0) return static_cast<s32>(at);
  }
  return -1;
}

void find_nth_bit(Form& form, Operands& in) {
  require(form.take("b32"));
  const Register result =
      in.out.apply([](u32 mask, u32 base, s32 offset) { return nth_set_bit(mask, base, offset); },
                   in.read(form[1], b32), in.read(form[2], b32), in.read(form[3], b32));
  in.write(form[0], result, b32);
}

u32 permuted_bytes(u32 low, u32 high, u32 selector) {
  const u64 source = u64{high} << 32 | low;
  u32 result = 0;
  for (int at = 0; at < 4; ++at, selector >>= 4) {
    const auto byte = static_cast<s8>(source >> (8 * (selector & 7)));
    result |= u32{static_cast<u8>((selector & 8) != 0 ? byte >> 7 : byte)} << (8 * at);
  }
  return result;
}

void permute(Form& form, Operands& in) {
  // Each named mode is four selectors, of which the operand's two lowest bits choose one.
  static const std::map<std::string_view, u64> modes{
      {"f4e", 0x6543'5432'4321'3210}, {"b4e", 0x0123'7012'6701'5670},
      {"rc8", 0x3333'2222'1111'0000}, {"ecl", 0x3333'3222'3211'3210},
      {"ecr", 0x3210'2210'1110'0000}, {"rc16", 0x3232'1010'3232'1010}};
  require(form.take("b32"));
  Register selector = in.read(form[3], b32);
  const auto mode = form.take_if([](std::string_view word) { return modes.contains(word); });
  if (!mode.empty()) {
    selector =
        in.out.apply([](u64 table, u32 row) { return static_cast<u16>(table >> (16 * (row % 4))); },
                     in.out.constant(modes.at(mode), true), selector);
  }
  const Register result = in.out.apply([](u32 a, u32 b, u32 c) { return permuted_bytes(a, b, c); },
                                       in.read(form[1], b32), in.read(form[2], b32), selector);
  in.write(form[0], result, b32);
}

}  // namespace

const Family& bit_instructions() {
  static const Family family{{"and", logic},
                             {"or", logic},
                             {"xor", logic},
                             {"not", logic},
                             {"cnot", logical_not},
                             {"lop3", logic_table},
                             {"shl", shift},
                             {"shr", shift},
                             {"shf", funnel_shift},
                             {"bmsk", bit_mask},
                             {"bfe", extract_field},
                             {"szext", extract_field},
                             {"bfi", insert_field},
                             {"popc", count_or_reverse},
                             {"clz", count_or_reverse},
                             {"brev", count_or_reverse},
                             {"bfind", find_top_bit},
                             {"fns", find_nth_bit},
                             {"prmt", permute}};
  return family;
}

}  // namespace warplab::sim
