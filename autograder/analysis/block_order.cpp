#include "analysis/block_order.hpp"

#include <fmt/core.h>

#include "model/text.hpp"

namespace warplab {

void BlockOrder::on_launch(const sim::Grid& grid) {
  const sim::Op* wait = cache_.of(grid.kernel).wait_by_block_number;
  if (wait == nullptr || grid.launch.grid.count() <= grid.resident_blocks) return;
  log_.advise(Kind::barrier, wait, nullptr, [&] {
    return sim::finding_at(
        grid.launch, *wait, Kind::barrier,
        fmt::format("a block waits here for another that it picks by `blockIdx`, and the GPU holds "
                    "only {} of the {} blocks at once",
                    grouped(grid.resident_blocks), grouped(grid.launch.grid.count())),
        "This ends only if blocks start in order. They have on every GPU so far, but CUDA does not "
        "promise it. Let each block draw its number from a counter with `atomicAdd`, so that it "
        "waits only for blocks that have started.");
  });
}

}  // namespace warplab
