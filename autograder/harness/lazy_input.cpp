#include "harness/lazy_input.hpp"

#include <algorithm>

#include "device/garbage.hpp"

namespace warplab {

void LazyInput::on_access(const sim::Access& access) {
  if (access.space != ptx::StateSpace::global) return;
  for (const sim::Access::Piece& piece : access.pieces) {
    for (const int lane : sim::LanesOf{piece.lanes}) {
      draw_around(access.addresses[lane], *piece.region);
      draw_around(access.addresses[lane] + access.bytes - 1, *piece.region);
    }
  }
}

void LazyInput::draw_around(Address address, const sim::Region& region) {
  constexpr std::uint64_t elements_at_once = 256;
  workload_.for_each_part(true, [&](const Storage& storage, const Part& part) {
    const Extent input = storage.extent(part);
    if (!input.holds(address, 1)) return;
    const std::uint64_t stretch = elements_at_once * part.element_bytes;
    const std::uint64_t offset = (address - input.address) / stretch * stretch;
    const Address start = input.address + offset;
    if (!drawn_.insert(start).second) return;
    part.draw(
        {region.data + (start - region.extent.address), std::min(stretch, input.bytes - offset)},
        noise(workload_.seed, start));
  });
}

}  // namespace warplab
