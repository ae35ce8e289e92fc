#include "harness/block_patience.hpp"

#include <algorithm>

namespace warplab {
namespace {

constexpr std::uint64_t ops_to_repeat = 30'000;
constexpr std::uint64_t ops_to_end = 500'000;
constexpr std::uint64_t least_capped_blocks = 256;
constexpr std::uint64_t input_of_long_block = 64 << 10;

}  // namespace

void BlockPatience::prepare(const Launch& launch, bool is_new) {
  const std::uint64_t blocks = launch.grid.count();
  const std::uint64_t share = blocks >= least_capped_blocks ? workload_.bytes_of(true) / blocks : 0;
  share_of_input_ = !is_new && share > input_of_long_block ? share : 0;
  first_loads_.clear();
  environment_.ops_per_block = is_new || share_of_input_ != 0 ? ops_to_end : ops_to_repeat;
}

/// A block that reaches further than its share is not confined to too small a tile.
void BlockPatience::on_access(const sim::Access& access) {
  if (share_of_input_ == 0 || access.space != ptx::StateSpace::global ||
      access.op->action != sim::Action::load)
    return;
  for (const sim::Access::Piece& piece : access.pieces) {
    const Address address = access.addresses[sim::first_lane(piece.lanes)];
    const Address first =
        first_loads_.try_emplace({access.warp->block->index, piece.region}, address).first->second;
    if (std::max(address, first) - std::min(address, first) <= share_of_input_) continue;
    share_of_input_ = 0;
    environment_.ops_per_block = ops_to_repeat;
    return;
  }
}

}  // namespace warplab
