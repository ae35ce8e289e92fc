#include "simulator/decode/instructions.hpp"
#include "simulator/decode/reals.hpp"

namespace warplab::sim {
namespace {

// A comparison is the set of outcomes that make it true.
constexpr u32 when_less = 1;
constexpr u32 when_equal = 2;
constexpr u32 when_greater = 4;
constexpr u32 when_unordered = 8;

u32 take_comparison(Form& form) {
  static const std::map<std::string_view, u32> comparisons{{"eq", when_equal},
                                                           {"ne", when_less | when_greater},
                                                           {"lt", when_less},
                                                           {"le", when_less | when_equal},
                                                           {"gt", when_greater},
                                                           {"ge", when_greater | when_equal},
                                                           {"lo", when_less},
                                                           {"ls", when_less | when_equal},
                                                           {"hi", when_greater},
                                                           {"hs", when_greater | when_equal},
                                                           {"equ", when_equal | when_unordered},
                                                           {"neu", ~when_equal},
                                                           {"ltu", when_less | when_unordered},
                                                           {"leu", ~when_greater},
                                                           {"gtu", when_greater | when_unordered},
                                                           {"geu", ~when_less},
                                                           {"num", ~when_unordered},
                                                           {"nan", when_unordered}};
  const auto word = form.take_if([](std::string_view it) { return comparisons.contains(it); });
  require(!word.empty());
  return comparisons.at(word);
}

/// The part that `set` and `setp` share: a comparison, combined with a third operand if any.
class Comparison {
 public:
  Comparison(Form& form, Operands& in)
      : form_(form),
        in_(in),
        outcomes_(take_comparison(form)),
        logic_(form.take_one({"and", "or", "xor"})),
        flush_(form.take("ftz")) {}

  Register compare(ptx::Type type, int part) {
    Register a = in_.read(form_[1], type);
    Register b = in_.read(form_[2], type);
    const auto emit = [&]<typename T>(T) {
      return in_.out.apply(
          [](T x, T y, u32 accepted) {
            const u32 outcome =
                (x < y ? when_less : 0) | (x == y ? when_equal : 0) | (x > y ? when_greater : 0);
            return (accepted & (outcome == 0 ? when_unordered : outcome)) != 0;
          },
          a, b, in_.out.constant(outcomes_));
    };
    if (!type.is_float())
      return with_integer(type, [&]<typename T>(T) { return compare_integers<T>(a, b); });
    a = unpack_real(in_.out, a, type, flush_, part);
    b = unpack_real(in_.out, b, type, flush_, part);
    return with_real(a, emit);
  }

  Register combine(Register truth) {
    if (logic_.empty()) return truth;
    const Register other = in_.read(form_[3], pred);
    if (logic_ == "and") return in_.out.apply([](u32 a, u32 b) { return a & b; }, truth, other);
    if (logic_ == "or") return in_.out.apply([](u32 a, u32 b) { return a | b; }, truth, other);
    return in_.out.apply([](u32 a, u32 b) { return a ^ b; }, truth, other);
  }

 private:
  /// Every guard and loop has one, so each comparison gets a loop of its own.
  template <typename T>
  Register compare_integers(Register a, Register b) {
    Emitter& out = in_.out;
    u32 outcomes = outcomes_;
    if (outcomes == when_greater || outcomes == (when_greater | when_equal)) {
      std::swap(a, b);
      outcomes ^= when_greater | when_less;
    }
    switch (outcomes) {
      case when_less: return out.apply([](T x, T y) { return x < y; }, a, b);
      case when_less | when_equal: return out.apply([](T x, T y) { return x <= y; }, a, b);
      case when_equal: return out.apply([](T x, T y) { return x == y; }, a, b);
      case when_less | when_greater: return out.apply([](T x, T y) { return x != y; }, a, b);
      default: throw Unsupported();
    }
  }

  Form& form_;
  Operands& in_;
  u32 outcomes_;
  std::string_view logic_;
  bool flush_;
};

Register choose(Emitter& out, Register truth, Register yes, Register no) {
  return yes.wide
             ? out.apply([](u32 test, u64 a, u64 b) { return test != 0 ? a : b; }, truth, yes, no)
             : out.apply([](u32 test, u32 a, u32 b) { return test != 0 ? a : b; }, truth, yes, no);
}

void set_predicate(Form& form, Operands& in) {
  Comparison comparison(form, in);
  const ptx::Type type = form.take_type();
  const auto targets = elements_of(form[0]);
  const Register truth = comparison.compare(type, 0);
  if (targets.size() == 1) return in.write(targets[0], comparison.combine(truth), pred);
  require(targets.size() == 2);
  const Register second = comparison.combine(
      type.packed ? comparison.compare(type, 1) : in.out.apply([](bool a) { return !a; }, truth));
  in.write(targets[0], comparison.combine(truth), pred);
  in.write(targets[1], second, pred);
}

/// What `set` writes for true.
u32 true_bits(ptx::Type type) {
  if (!type.is_float()) return ~u32{0};
  return is_half(type) ? half_from_double(1, type.family == ptx::Type::brain)
                       : std::bit_cast<u32>(1.0F);
}

void set_value(Form& form, Operands& in) {
  Comparison comparison(form, in);
  const ptx::Type target = form.take_type();
  const ptx::Type source = form.take_type();
  const auto part = [&](int index) {
    return choose(in.out, comparison.combine(comparison.compare(source, index)),
                  in.out.constant(true_bits(target)), in.out.constant(0));
  };
  const Register low = part(0);
  in.write(form[0], source.packed ? join_halves(in.out, low, part(1)) : low, target);
}

void select(Form& form, Operands& in) {
  const ptx::Type type = form.take_type();
  Register truth;
  if (form.opcode() == "selp") {
    truth = in.read(form[3], pred);
  } else if (const ptx::Type tested = form.take_type(); tested.is_float()) {
    truth = in.out.apply([](float c) { return c >= 0; },
                         unpack_real(in.out, in.read(form[3], tested), tested, form.take("ftz")));
  } else {
    truth = in.out.apply([](s32 c) { return c >= 0; }, in.read(form[3], tested));
  }
  in.write(form[0], choose(in.out, truth, in.read(form[1], type), in.read(form[2], type)), type);
}

}  // namespace

const Family& compare_instructions() {
  static const Family family{
      {"setp", set_predicate}, {"set", set_value}, {"selp", select}, {"slct", select}};
  return family;
}

}  // namespace warplab::sim
