#include "simulator/decode/calls.hpp"

#include "simulator/decode/call_graph.hpp"

namespace warplab::sim {
namespace {

/// Moves a register to or from the stack.
void move_on_stack(Emitter& out, Action action, Register value, u64 offset) {
  Op& op = out.emit(action);
  op.memory = {.space = ptx::StateSpace::local,
               .element_bytes = static_cast<u8>(value.wide ? 8 : 4),
               .plumbing = true,
               .offset = static_cast<s64>(offset)};
  op.inputs.push_back(out.kernel().stack_pointer);
  if (action == Action::store) {
    op.inputs.push_back(value);
  } else {
    op.outputs.push_back(value);
  }
}

void move_registers(Operands& in, Action action, u64 offset) {
  for (const Register reg : in.registers()) {
    move_on_stack(in.out, action, reg, offset);
    offset += 8;
  }
}

void move_stack_pointer(Emitter& out, u64 bytes) {
  const Register pointer = out.kernel().stack_pointer;
  out.assign(pointer,
             out.apply([](u64 a, u64 b) { return a + b; }, pointer, out.constant(bytes, true)));
}

void decode_service(Form& form, Operands& in, const Frame& frame, Service service) {
  const bool has_result = form[0].kind == ptx::Operand::list;
  const auto offset_of = [&](const ptx::Operand& variable) {
    require(variable.kind == ptx::Operand::variable);
    return frame.offsets.at(variable.index);
  };
  std::vector<Register> arguments;
  for (const ptx::Operand& argument : form[has_result ? 2 : 1].parts) {
    // All are 64 bits wide but the line number of an assertion.
    const Register value = in.out.temporary(service != Service::assertion || arguments.size() != 2);
    move_on_stack(in.out, Action::load, value, offset_of(argument));
    arguments.push_back(value);
  }
  require(arguments.size() >= (service == Service::print ? 2 : 1));
  const Register result = in.out.temporary(service == Service::allocate);
  Op& op = in.out.emit(Action::service);
  op.service = service;
  op.inputs = arguments;
  op.outputs.push_back(result);
  if (has_result) move_on_stack(in.out, Action::store, result, offset_of(form[0].parts.at(0)));
}

}  // namespace

Address next_jump_address(const Kernel& kernel) {
  return code_window + window_bytes + kernel.jump_targets.size();
}

void decode_call(Form& form, Operands& in, const Frame& frame, bool recursive) {
  static const std::map<std::string_view, Service> services{{"vprintf", Service::print},
                                                            {"__assertfail", Service::assertion},
                                                            {"malloc", Service::allocate},
                                                            {"free", Service::release}};
  Emitter& out = in.out;
  Kernel& kernel = out.kernel();
  const ptx::Operand* callee = callee_of(form.instruction());
  if (callee == nullptr) throw Unsupported();
  if (const auto service = services.find(callee->name); service != services.end()) {
    return decode_service(form, in, frame, service->second);
  }
  require(callee->kind == ptx::Operand::reg ||
          std::ranges::count(kernel.functions, callee->name, &ptx::Function::name) != 0);
  const Register target = in.read(*callee, b64);
  const Address return_address = next_jump_address(kernel);
  if (recursive) move_registers(in, Action::store, frame.saved_registers);
  move_on_stack(out, Action::store, out.constant(return_address, true), frame.bytes);
  move_stack_pointer(out, frame.bytes);
  out.emit(Action::jump).inputs.push_back(target);

  // The callee may change the guard's register, so lanes that made no call branch around these.
  Op unguarded{.instruction = &form.instruction(), .site = kernel.ops.back().site};
  out.begin(unguarded);
  const int skip = out.position();
  out.emit(Action::branch);
  kernel.jump_targets[return_address] = out.position();
  move_stack_pointer(out, -frame.bytes);
  if (recursive) move_registers(in, Action::load, frame.saved_registers);
  kernel.ops[skip].target = out.position();
}

void decode_return(Emitter& out) {
  const Register address = out.temporary(true);
  move_on_stack(out, Action::load, address, 0);
  out.emit(Action::jump).inputs.push_back(address);
}

}  // namespace warplab::sim
