#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "analysis/ptxas/alignment.hpp"
#include "analysis/ptxas/register_uses.hpp"

namespace warplab {

/// A load or store, seen as some parts of an aligned group that one request could take in whole.
struct GroupAccess {
  const ptx::Instruction* instruction = nullptr;
  bool is_store = false;
  int part_bytes = 0;
  int parts = 0;        ///< In the group: 1, 2 or 4.
  unsigned wanted = 0;  ///< A bit for each part that it stores, or loads and uses.
  Place group{};        ///< It has no base if the access can have no neighbours.
  int offset = 0;       ///< Of the access in its group.
  bool may_widen = false;
  std::vector<const GroupAccess*> followers{};  ///< Later ones that it may do the work of.
};

/// Finds the accesses of a function that ptxas could serve with one request.
class Neighbours {
 public:
  Neighbours(const sim::Kernel& kernel, const ptx::Function& function);

  /// In the order of the text. Those that ptxas leaves alone in any case are left out.
  [[nodiscard]] const std::vector<GroupAccess>& accesses() const { return accesses_; }

 private:
  /// Accesses that have run on every path to a point, with nothing in the way since.
  using Open = std::set<GroupAccess*>;

  [[nodiscard]] std::optional<GroupAccess> describe(const ptx::Instruction& instruction) const;
  [[nodiscard]] bool stays_short(const ptx::Operand& target) const;
  [[nodiscard]] std::vector<std::optional<Open>> open_at_starts();
  Open walk(const ptx::BasicBlock& block, Open open, bool note_followers);
  void mark_unrollable(const ptx::BasicBlock& loop);

  const ptx::Function& function_;
  RegisterUses uses_;
  Alignment alignment_;
  std::vector<ptx::BasicBlock> blocks_;
  std::vector<GroupAccess> accesses_;
  std::map<const ptx::Instruction*, GroupAccess*> by_instruction_;
};

}  // namespace warplab
