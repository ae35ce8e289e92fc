#include "device/launch_rules.hpp"

#include <fmt/core.h>

#include <functional>
#include <utility>

#include "model/text.hpp"

namespace warplab {
namespace {

bool fits(Dim3 shape, Dim3 limit) {
  return shape.x <= limit.x && shape.y <= limit.y && shape.z <= limit.z;
}

Finding refusal(const Launch& launch, const std::string& reason, const std::string& suggestion) {
  return {.kind = Kind::launch,
          .message = fmt::format("`{}` never runs: {}", plain_name(launch.kernel.name), reason),
          .suggestion = suggestion,
          .stack = launch.stack};
}

}  // namespace

KernelProperties with_cluster_rules(KernelProperties known, const ptx::Function& kernel) {
  const auto side = [&](std::size_t axis) {
    return static_cast<std::uint32_t>(axis < kernel.cluster.size() ? kernel.cluster[axis] : 1);
  };
  if (!kernel.cluster.empty()) known.cluster = {side(0), side(1), side(2)};
  known.cluster_bound = static_cast<int>(kernel.max_cluster_blocks);
  known.needs_cluster = kernel.explicit_cluster;
  return known;
}

std::optional<Finding> cluster_fault(const Launch& launch, const KernelProperties& kernel) {
  const auto refuse = std::bind_front(refusal, std::cref(launch));
  const Dim3 cluster = launch.cluster;
  const std::string has = fmt::format("its cluster has {} blocks", shape_text(cluster));
  if (kernel.cluster && cluster != *kernel.cluster) {
    return refuse(
        fmt::format("{}, and its `__cluster_dims__` say {}", has, shape_text(*kernel.cluster)),
        "Give the cluster's shape in one place: on the kernel, or at the launch.");
  }
  if (kernel.needs_cluster && cluster.count() == 0) {
    return refuse("it has `__cluster_dims__()`, and the launch gives no cluster",
                  "Launch it with cudaLaunchKernelEx and cudaLaunchAttributeClusterDimension.");
  }
  if (cluster == Dim3{}) return std::nullopt;
  if (kernel.max_cluster_blocks == 1)
    return refuse(has + ", and this GPU has no clusters", "They need compute capability 9.0.");
  const auto most = static_cast<std::uint32_t>(kernel.max_cluster_blocks);
  if (!fits(cluster, {most, most, most}) || cluster.count() == 0 || cluster.count() > most) {
    return refuse(fmt::format("{}, and may have from 1 to {}", has, most),
                  "Every GPU with clusters allows 8. An H100 allows 16, once cudaFuncSetAttribute "
                  "has set cudaFuncAttributeNonPortableClusterSizeAllowed.");
  }
  if (kernel.cluster_bound != 0 && std::cmp_greater(cluster.count(), kernel.cluster_bound)) {
    return refuse(fmt::format("{}, and its launch bounds allow {}", has, kernel.cluster_bound),
                  "The third number of `__launch_bounds__` is the most blocks in a cluster.");
  }
  const Dim3 grid = launch.grid;
  if (grid.x % cluster.x != 0 || grid.y % cluster.y != 0 || grid.z % cluster.z != 0) {
    return refuse(fmt::format("its grid of {} blocks is no whole number of clusters of {}",
                              shape_text(grid), shape_text(cluster)),
                  "The grid counts blocks, not clusters. Round it up along each axis, and let the "
                  "spare blocks take part in the cluster's barriers.");
  }
  return std::nullopt;
}

std::optional<Finding> size_fault(const Launch& launch, const KernelProperties& kernel) {
  const auto refuse = std::bind_front(refusal, std::cref(launch));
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
