#pragma once

#include <cstdint>
#include <vector>

#include "analysis/ptxas/register_uses.hpp"
#include "simulator/kernel.hpp"

namespace warplab {

/// An address as a register or variable plus a constant.
struct Place {
  const ptx::Operand* base = nullptr;
  std::int64_t offset = 0;
};

/// What ptxas can prove about the addresses in a function.
class Alignment {
 public:
  Alignment(const sim::Kernel& kernel, const ptx::Function& function, const RegisterUses& uses);

  /// How many low bits of a value are sure to be zero.
  [[nodiscard]] int zero_bits(const ptx::Operand& operand) const;

  /// Looks through copies and additions of constants, so that neighbours get the same base.
  [[nodiscard]] Place place_of(const ptx::Operand& address) const;

 private:
  [[nodiscard]] int zero_bits_of_result(const ptx::Instruction& instruction) const;

  const sim::Kernel& kernel_;
  const ptx::Function& function_;
  const RegisterUses& uses_;
  std::vector<int> registers_;
};

}  // namespace warplab
