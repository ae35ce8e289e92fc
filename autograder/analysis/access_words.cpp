#include "analysis/access_words.hpp"

namespace warplab {

std::string_view verb_of(const sim::Op& op) {
  if (op.action == sim::Action::load) return "reads";
  return op.action == sim::Action::store ? "writes" : "updates";
}

std::pair<std::string, std::uint64_t> array_of(const sim::Kernel& kernel, ptx::StateSpace space,
                                               const sim::Region& region, Address address,
                                               std::uint64_t offset) {
  if (space == ptx::StateSpace::local) return {"an array of the thread's own", address};
  if (space != ptx::StateSpace::shared) return {region.name, offset};
  const auto& variable = *kernel.shared.variable_at(address);
  return {"shared `" + variable.name + "`", offset - variable.place.address};
}

std::pair<std::string, std::uint64_t> array_of(const sim::Access& access, const sim::Region& region,
                                               int lane) {
  return array_of(access.warp->block->grid->kernel, access.space, region, access.addresses[lane],
                  access.offsets[lane]);
}

}  // namespace warplab
