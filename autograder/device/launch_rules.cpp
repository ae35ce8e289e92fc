#include "device/launch_rules.hpp"

#include <fmt/core.h>

#include "model/text.hpp"

namespace warplab {
namespace {

bool fits(Dim3 shape, Dim3 limit) {
  return shape.x <= limit.x && shape.y <= limit.y && shape.z <= limit.z;
}

}  // namespace

std::optional<Finding> launch_fault(const Launch& launch, const KernelProperties& kernel) {
  const auto refuse = [&](const std::string& reason, const std::string& suggestion) {
    return Finding{
        .kind = Kind::launch,
        .message = fmt::format("`{}` never runs: {}", plain_name(launch.kernel.name), reason),
        .suggestion = suggestion,
        .stack = launch.stack};
  };
  const char* const smaller_blocks =
      "Use blocks of a fixed size, such as 256 threads, and more of them.";
  if (!fits(launch.block, max_block) || launch.block.count() > max_block_threads) {
    return refuse(fmt::format("its block has {} threads, and a block may have 1,024 (64 along z)",
                              shape_text(launch.block)),
                  smaller_blocks);
  }
  if (launch.block.count() > static_cast<std::uint64_t>(kernel.max_threads)) {
    return refuse(
        fmt::format("its block has {} threads, and its registers or launch bounds allow {}",
                    shape_text(launch.block), kernel.max_threads),
        smaller_blocks);
  }
  if (!fits(launch.grid, max_grid)) {
    return refuse(fmt::format("its grid has {} blocks, and a grid may have 2,147,483,647 along x "
                              "and 65,535 along y and z",
                              shape_text(launch.grid)),
                  "Number all the blocks along x, or cap the grid and let each block loop. Check "
                  "too that no size has gone negative.");
  }
  if (launch.grid.count() == 0 || launch.block.count() == 0) {
    return refuse(fmt::format("it has {} blocks of {} threads, and an empty launch is an error",
                              shape_text(launch.grid), shape_text(launch.block)),
                  "Round the number of blocks up, and launch nothing when there is no work. A "
                  "count that has gone negative can also become 0, as it is cut to 32 bits.");
  }
  if (launch.shared_bytes > static_cast<std::uint64_t>(kernel.max_dynamic_shared)) {
    return refuse(fmt::format("it asks for {} bytes of dynamic shared memory, and may have {}",
                              grouped(launch.shared_bytes), grouped(kernel.max_dynamic_shared)),
                  fmt::format("Use a smaller tile. More than 48 KiB needs cudaFuncSetAttribute, "
                              "and compute_{} allows {} KiB.",
                              kernel.architecture,
                              Architecture{kernel.architecture}.shared_per_block() >> 10));
  }
  return std::nullopt;
}

}  // namespace warplab
