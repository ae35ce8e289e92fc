#pragma once

#include <vector>

#include "ptx/flow.hpp"

namespace warplab {

/// For each register of a function, the instructions that write it and those that read it.
struct RegisterUses {
  std::vector<std::vector<const ptx::Instruction*>> writers;
  std::vector<std::vector<const ptx::Instruction*>> readers;

  explicit RegisterUses(const ptx::Function& function)
      : writers(function.registers.size()), readers(function.registers.size()) {
    for (const ptx::Instruction& instruction : function.instructions) {
      for (const int reg : written_registers(instruction)) writers[reg].push_back(&instruction);
      for (const int reg : read_registers(instruction)) readers[reg].push_back(&instruction);
    }
  }

  /// Whether the operand is a register that some instruction reads.
  [[nodiscard]] bool is_used(const ptx::Operand& operand) const {
    return operand.kind == ptx::Operand::reg && !readers[operand.index].empty();
  }

  /// The one instruction that gives an operand its value, or null.
  [[nodiscard]] const ptx::Instruction* definition(const ptx::Operand& operand) const {
    if (operand.kind != ptx::Operand::reg || writers[operand.index].size() != 1) return nullptr;
    const ptx::Instruction* writer = writers[operand.index].front();
    return writer->guard ? nullptr : writer;
  }
};

}  // namespace warplab
