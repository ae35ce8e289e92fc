#include "analysis/costs/retries.hpp"

#include <algorithm>

#include "simulator/lane_data.hpp"

namespace warplab {

bool is_looped_swap(const sim::Kernel& kernel, const sim::Op& op) {
  if (op.action != sim::Action::atomic || !op.instruction->has("cas")) return false;
  const auto index = static_cast<int>(kernel.index_of(op));
  return std::any_of(kernel.ops.begin() + index, kernel.ops.end(), [&](const sim::Op& later) {
    return later.action == sim::Action::branch && later.target <= index;
  });
}

bool any_swap_fails(const sim::Access& access) {
  const sim::AtomicOperands operands(*access.op, access.warp->registers);
  for (const auto& [region, lanes] : access.pieces) {
    for (const int lane : sim::LanesOf{lanes}) {
      // Lanes take turns, and all before this one have succeeded.
      const void* found = region->data + access.offsets[lane];
      for (const int earlier : sim::LanesOf{lanes & (lane_bit(lane) - 1)}) {
        if (access.offsets[earlier] == access.offsets[lane]) found = &operands.second[earlier];
      }
      if (std::memcmp(found, &operands.first[lane], access.bytes) != 0) return true;
    }
  }
  return false;
}

int rounds_repeated(const Request& request) {
  int most = 0;
  for (const int lane : sim::LanesOf{request.lanes}) {
    const Mask alike = sim::lanes_where(
        [&](int other) { return request.addresses[other] == request.addresses[lane]; });
    most = std::max(most, std::popcount(alike & request.lanes) - 1);
  }
  return most;
}

}  // namespace warplab
