#include "device/timed_yardstick.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "device/probe_sums.hpp"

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

TimedPeak::TimedPeak(GpuModule probes, const TaskWork& work)
    : probes_(std::move(probes)),
      doubles_(work.yardstick == Yardstick::double_peak),
      sums_(sizeof(ProbeSums)) {
  constexpr double unrolled_steps = 16;
  const Machine gpu = gpu_properties();
  blocks_ = gpu.multiprocessors * (gpu.threads_per_multiprocessor / probe_threads);
  const double each_step = 2.0 * probe_chains * probe_threads * blocks_;
  const double steps = static_cast<double>(work.flops) / each_step;
  steps_ = static_cast<int>(std::ceil(steps / unrolled_steps) * unrolled_steps);
  stretch_ = steps / steps_;
}

void TimedPeak::run() {
  float single = 0.5F;
  double twice = 0.5;
  Address sums = sums_.address();
  std::array<void*, 3> arguments{doubles_ ? static_cast<void*>(&twice) : &single, &steps_, &sums};
  CUfunction kernel = probes_.kernel(doubles_ ? "multiply_doubles" : "multiply_floats");
  watch_.start();
  require_success(cuda_driver().cuLaunchKernel(kernel, blocks_, 1, 1, probe_threads, 1, 1, 0,
                                               nullptr, arguments.data(), nullptr),
                  "launch a kernel");
  watch_.stop();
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
