#include "device/timed_copy.hpp"

#include <algorithm>
#include <bit>

namespace warplab {
namespace {

constexpr std::uint64_t most_copy_buffers = 6;

/// Loses under a thousandth.
std::uint64_t round_size(std::uint64_t bytes) {
  const std::uint64_t grain = std::max<std::uint64_t>(std::bit_floor(bytes) / 1024, 1);
  return std::max(grain, bytes / grain * grain);
}

}  // namespace

CopyLayout::CopyLayout(std::uint64_t moved, std::uint64_t free_bytes)
    : bytes(round_size(moved / 2)),
      buffers(std::clamp<std::uint64_t>(free_bytes / 4 / bytes, 2, most_copy_buffers)) {}

std::pair<std::size_t, std::size_t> CopyLayout::pair(std::size_t turn) const {
  const std::size_t distance = 1 + turn / buffers % (buffers - 1);
  return {turn % buffers, (turn + distance) % buffers};
}

TimedCopy::TimedCopy(const GpuTools& tools, std::uint64_t moved, std::uint64_t seed)
    : moved_(moved), layout_(moved, gpu_free_bytes()) {
  while (buffers_.size() < layout_.buffers)
    tools.poison(buffers_.emplace_back(layout_.bytes).extent(), seed);
}

void TimedCopy::run() {
  const auto [from, to] = layout_.pair(turn_++);
  watch_.start();
  GpuTools::copy(buffers_[to].address(), buffers_[from].extent());
  watch_.stop();
}

double TimedCopy::seconds() const {
  return watch_.seconds() * (static_cast<double>(moved_) / static_cast<double>(2 * layout_.bytes));
}

}  // namespace warplab
