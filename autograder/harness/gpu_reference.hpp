#pragma once

#include "device/gpu_tools.hpp"
#include "harness/workload.hpp"

namespace warplab {

GpuMemory copy_on_gpu(std::span<const std::uint8_t> bytes);

/// What an output must hold, kept on the GPU, so that every timed call can be checked there.
class GpuReference {
 public:
  GpuReference(const Part& output, const Expected& expected);

  /// On entry the output held what lies at `before`, or with 0 there the garbage of `seed`.
  [[nodiscard]] bool is_held(const GpuTools& tools, Address output, Address before,
                             std::uint64_t seed) const;

 private:
  const Layout& layout_;
  const Layout* near_;
  std::uint64_t count_;
  std::optional<std::uint64_t> sum_of_hashes_;  // If the order is free, in place of the entries.
  std::optional<GpuMemory> entries_;
  std::optional<GpuMemory> places_;
};

}  // namespace warplab
