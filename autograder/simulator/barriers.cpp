#include "simulator/barriers.hpp"

namespace warplab::sim {
namespace {

/// A barrier with a thread count counts whole warps.
bool is_complete(const Block& block, const Barrier& barrier) {
  if (barrier.arrivals.empty()) return false;
  if (barrier.threads == 0) return barrier.arrived >= block.live_threads;
  Lanes<Mask> arrived{};  // By warp.
  for (const Arrival& arrival : barrier.arrivals) arrived[arrival.warp->index] |= arrival.lanes;
  std::uint32_t threads = 0;
  for (const Warp& warp : block.warps) {
    if (arrived[warp.index] != 0 && (warp.live & ~arrived[warp.index]) == 0) threads += warp_size;
  }
  return threads >= barrier.threads;
}

/// The result of `__syncthreads_count`, `_and` or `_or`.
std::uint32_t reduced(const Barrier& barrier, BarrierKind kind) {
  std::uint32_t count = 0;
  for (const auto& [warp, lanes, op] : barrier.arrivals) {
    count += std::popcount(lanes & warp->registers.mask(op->inputs[2]));
  }
  if (kind == BarrierKind::count) return count;
  return (kind == BarrierKind::all ? count == barrier.arrived : count > 0) ? 1 : 0;
}

void open(Block& block, Barrier& barrier, Audience audience) {
  audience.notify(&Observer::on_barrier, block, barrier);
  const BarrierKind kind = barrier.arrivals.front().op->barrier;
  const std::uint32_t result = kind >= BarrierKind::count ? reduced(barrier, kind) : 0;
  for (const auto& [warp, lanes, op] : barrier.arrivals) {
    if (op->barrier == BarrierKind::arrive) continue;
    for (const Register output : op->outputs) {
      for (const int lane : LanesOf{lanes}) warp->registers.set(output, lane, result);
    }
    for (Path& path : warp->paths) {
      if ((path.lanes & lanes) != 0) path = {path.pc + 1, path.lanes};
    }
  }
  barrier.arrivals.clear();
  barrier.arrived = 0;
}

}  // namespace

void arrive(Warp& warp, const Op& op, Mask lanes, Audience audience) {
  Block& block = *warp.block;
  const int pc = static_cast<int>(block.grid->kernel.index_of(op));
  const bool waits = op.barrier != BarrierKind::arrive;
  warp.paths.push_back(waits ? Path{pc, lanes, Path::at_barrier} : Path{pc + 1, lanes});
  Barrier& barrier = block.barriers[warp.registers.get(op.inputs[0], first_lane(lanes))];
  barrier.threads = warp.registers.get(op.inputs[1], first_lane(lanes));
  barrier.arrived += std::popcount(lanes);
  barrier.arrivals.push_back({&warp, lanes, &op});
  if (barrier.threads != 0) {
    audience.notify(&Observer::on_counted_arrival, barrier.arrivals.back(), barrier);
  }
  if (is_complete(block, barrier)) open(block, barrier, audience);
}

void release_barriers(Block& block, Audience audience) {
  for (auto& [number, barrier] : block.barriers) {
    if (is_complete(block, barrier)) open(block, barrier, audience);
  }
}

void force_barriers(Block& block, Audience audience) {
  Barrier all;
  for (const auto& [number, barrier] : block.barriers) {
    all.arrivals.insert(all.arrivals.end(), barrier.arrivals.begin(), barrier.arrivals.end());
    all.arrived += barrier.arrived;
  }
  block.barriers.clear();
  open(block, all, audience);
}

}  // namespace warplab::sim
