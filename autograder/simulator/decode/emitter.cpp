#include "simulator/decode/emitter.hpp"

#include <algorithm>

namespace warplab::sim {

void Emitter::begin(const Op& pattern) {
  pattern_ = pattern;
  first_op_ = position();
  temporaries_used_ = {};
}

Op& Emitter::emit(Action action) {
  Op& op = kernel_.ops.emplace_back(pattern_);
  op.action = action;
  return op;
}

Register Emitter::new_register(bool wide) {
  const Register fresh{kernel_.rows, wide};
  kernel_.rows += wide ? 2 : 1;
  return fresh;
}

Register Emitter::temporary(bool wide) {
  std::vector<Register>& pool = temporaries_[wide ? 1 : 0];
  std::size_t& used = temporaries_used_[wide ? 1 : 0];
  if (used == pool.size()) pool.push_back(new_register(wide));
  return pool[used++];
}

Register Emitter::preset(Preset value, bool wide) {
  const auto [entry, fresh] = presets_.try_emplace({value, wide});
  if (fresh) {
    entry->second = new_register(wide);
    kernel_.presets.emplace_back(entry->second, value);
  }
  return entry->second;
}

Register Emitter::compute(Compute loop, bool wide, std::initializer_list<Register> inputs) {
  const Register result = temporary(wide);
  Op& op = emit(Action::compute);
  op.compute = loop;
  for (const Register input : inputs) op.inputs.push_back(input);
  op.outputs.push_back(result);
  return result;
}

Register Emitter::resized(Register value, bool wide, bool sign_extend) {
  if (value.wide == wide) return value;
  if (!wide) return apply([](u64 a) { return static_cast<u32>(a); }, value);
  if (sign_extend) return apply([](s32 a) { return s64{a}; }, value);
  return apply([](u32 a) { return u64{a}; }, value);
}

void Emitter::assign(Register target, Register value) {
  const bool just_made = position() > first_op_ && kernel_.ops.back().action == Action::compute &&
                         kernel_.ops.back().outputs[0] == value &&
                         std::ranges::count(temporaries_[value.wide ? 1 : 0], value) != 0;
  require(target.wide == value.wide);
  if (!just_made && value.wide) apply([](u64 a) { return a; }, value);
  if (!just_made && !value.wide) apply([](u32 a) { return a; }, value);
  kernel_.ops.back().outputs[0] = target;
}

}  // namespace warplab::sim
