#include "analysis/ptxas/merging.hpp"

#include <bit>

#include "analysis/ptxas/neighbours.hpp"

namespace warplab {
namespace {

using Merges = std::map<const ptx::Instruction*, Merge>;

/// The request that takes in `part` of a group, out of the parts that are `wanted`.
unsigned covering_parts(const GroupAccess& access, unsigned part, unsigned wanted) {
  if (access.parts == 4 && std::popcount(wanted) >= (access.is_store ? 4 : 3)) return 0b1111;
  const unsigned pair = part < 0b100 ? 0b11 : 0b1100;
  return (wanted & pair) == pair ? pair : part;
}

/// Gives each request to the first access that wants a part of it.
void merge_neighbours(const Neighbours& neighbours, Merges& merges) {
  std::map<const GroupAccess*, unsigned> served;
  for (const GroupAccess& access : neighbours.accesses()) {
    const auto pending = [&](const GroupAccess* it) { return it->wanted & ~served[it]; };
    unsigned wanted = pending(&access);
    for (const GroupAccess* follower : access.followers) wanted |= pending(follower);
    Merge& merge = merges[access.instruction];
    merge.may_widen = access.may_widen;
    while (const unsigned own = pending(&access)) {
      const unsigned parts = covering_parts(access, own & -own, wanted);
      merge.requests.push_back({access.part_bytes * std::popcount(parts),
                                access.part_bytes * std::countr_zero(parts) - access.offset});
      served[&access] |= parts;
      for (const GroupAccess* follower : access.followers) served[follower] |= parts;
    }
  }
}

}  // namespace

Merges merged_accesses(const sim::Kernel& kernel) {
  Merges merges;
  for (const ptx::Function* function : kernel.functions) {
    merge_neighbours(Neighbours(kernel, *function), merges);
  }
  return merges;
}

}  // namespace warplab
