#pragma once

#include <string>

#include "course/profile.hpp"

namespace warplab {

/// Builds a lesson's example with plain nvcc, and has it time its ladder of kernels on the GPU,
/// under the lock of that name. An example with no timed ladder gives nothing.
Shares time_ladder(const Lesson& lesson, const Speeds& speeds, const std::string& gpu_lock);

/// The shares in what `example --time` has printed. A bare rate is set against `peak_gflops`.
Shares ladder_shares(const std::string& printed, double peak_gflops);

}  // namespace warplab
