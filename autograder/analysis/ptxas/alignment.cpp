#include "analysis/ptxas/alignment.hpp"

#include <algorithm>
#include <bit>

#include "ptx/flow.hpp"

namespace warplab {
namespace {

constexpr int enough_zero_bits = 16;
constexpr int longest_chain = 256;

int zero_bits_of_number(std::uint64_t number) {
  return std::min(std::countr_zero(number), enough_zero_bits);
}

}  // namespace

Alignment::Alignment(const sim::Kernel& kernel, const ptx::Function& function,
                     const RegisterUses& uses)
    : kernel_(kernel),
      function_(function),
      uses_(uses),
      registers_(function.registers.size(), enough_zero_bits) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const ptx::Instruction& instruction : function.instructions) {
      for (const int target : ptx::written_registers(instruction)) {
        const int bits = zero_bits_of_result(instruction);
        changed = changed || bits < registers_[target];
        registers_[target] = std::min(registers_[target], bits);
      }
    }
  }
}

int Alignment::zero_bits(const ptx::Operand& operand) const {
  if (operand.kind == ptx::Operand::reg) return registers_[operand.index];
  if (operand.kind == ptx::Operand::integer) return zero_bits_of_number(operand.value);
  for (const auto& [variable, address] : kernel_.shared.addresses) {
    const bool named = operand.kind == ptx::Operand::variable
                           ? variable == &function_.variables[operand.index]
                           : variable->name == operand.name;
    if (named) return zero_bits_of_number(address + operand.value);
  }
  return 0;
}

Place Alignment::place_of(const ptx::Operand& address) const {
  Place place{address.parts.data(), address.value};
  for (int depth = 0; depth < longest_chain; ++depth) {
    const ptx::Instruction* definition = uses_.definition(*place.base);
    if (definition == nullptr) break;
    const auto& operands = definition->operands;
    const bool adds = definition->opcode == "add" && operands.size() == 3 &&
                      operands[2].kind == ptx::Operand::integer;
    const bool copies = definition->opcode == "mov" && operands.size() == 2;
    if ((!adds && !copies) || operands[0].kind != ptx::Operand::reg) break;
    // A register that is written twice may have changed since.
    if (operands[1].kind == ptx::Operand::reg && uses_.definition(operands[1]) == nullptr) break;
    place = {&operands[1],
             place.offset + (adds ? static_cast<std::int32_t>(operands[2].value) : 0)};
  }
  return place;
}

int Alignment::zero_bits_of_result(const ptx::Instruction& instruction) const {
  const auto& operands = instruction.operands;
  const std::string& opcode = instruction.opcode;
  const auto bits = [&](std::size_t at) {
    return at < operands.size() ? zero_bits(operands[at]) : 0;
  };
  if (operands[0].kind != ptx::Operand::reg || instruction.has("hi") ||
      std::ranges::any_of(instruction.types(), &ptx::Type::is_float)) {
    return 0;
  }
  if (opcode == "mov" || opcode == "cvt" || opcode == "cvta" || opcode == "neg") return bits(1);
  if (opcode == "add" || opcode == "sub" || opcode == "or" || opcode == "xor" || opcode == "selp") {
    return std::min(bits(1), bits(2));
  }
  if (opcode == "and") return std::max(bits(1), bits(2));
  if (opcode == "mul" || opcode == "mul24") return bits(1) + bits(2);
  if (opcode == "mad" || opcode == "mad24") return std::min(bits(1) + bits(2), bits(3));
  const bool by_constant = operands.size() == 3 && operands[2].kind == ptx::Operand::integer;
  const int shift = by_constant ? static_cast<int>(operands[2].value & 63) : 0;
  if (opcode == "shl") return bits(1) + shift;
  return opcode == "shr" && by_constant ? std::max(bits(1) - shift, 0) : 0;
}

}  // namespace warplab
