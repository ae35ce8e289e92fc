#pragma once

#include <map>
#include <vector>

#include "simulator/decode/lanewise.hpp"
#include "simulator/kernel.hpp"

namespace warplab::sim {

/// Appends ops to a kernel and hands out its registers. It knows nothing of PTX's operands.
class Emitter {
 public:
  explicit Emitter(Kernel& kernel) : kernel_(kernel) {}

  /// Starts an instruction: the ops that follow copy `pattern`'s guard and origin, and the
  /// last instruction's temporaries are free again.
  void begin(const Op& pattern);

  /// Appends an op. The reference holds until the next one.
  Op& emit(Action action);

  Register new_register(bool wide);
  Register temporary(bool wide);
  Register preset(Preset value, bool wide);
  Register constant(u64 value, bool wide = false) {
    return preset({Preset::constant, value}, wide);
  }

  /// Computes `lambda(inputs...)` in every lane, into a temporary.
  template <typename Lambda, typename... Inputs>
  Register apply(Lambda /*lambda*/, Inputs... inputs) {
    static_assert(sizeof...(Inputs) <= max_inputs);
    using Loop = Lanewise<Lambda>;
    require(Loop::wide_inputs == std::array{inputs.wide...});
    return compute(Loop::compute, Loop::wide_result, {inputs...});
  }

  /// The same in a <cfenv> rounding mode.
  template <typename Lambda, typename... Inputs>
  Register apply_rounded(int rounding, Lambda lambda, Inputs... inputs) {
    const Register result = apply(lambda, inputs...);
    kernel_.ops.back().rounding = rounding;
    return result;
  }

  /// `value` in a register of the other width, if it is not in one of this width already.
  Register resized(Register value, bool wide, bool sign_extend = false);

  /// Copies `value`. If the last op made it as a temporary, that op writes `target` in its place,
  /// so `value` must not be used afterwards.
  void assign(Register target, Register value);

  [[nodiscard]] Kernel& kernel() const { return kernel_; }
  [[nodiscard]] int position() const { return static_cast<int>(kernel_.ops.size()); }

 private:
  Register compute(Compute loop, bool wide, std::initializer_list<Register> inputs);

  Kernel& kernel_;
  Op pattern_;
  int first_op_ = 0;
  std::array<std::vector<Register>, 2> temporaries_;  // Narrow, then wide.
  std::array<std::size_t, 2> temporaries_used_{};
  std::map<std::pair<Preset, bool>, Register> presets_;
};

}  // namespace warplab::sim
