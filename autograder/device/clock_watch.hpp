#pragma once

#include <cstdint>

namespace warplab {

/// What kernels that fill the GPU, one after another, have seen of its clock. It jumps whenever
/// other work has the GPU: in a turn of its own, or between two of the kernels, as under MPS.
struct ClockWatch {
  static constexpr int launches = 50;
  static constexpr std::int64_t stretch = 500'000;  ///< Of each launch. All times are nanoseconds.
  static constexpr std::int64_t least_pause = 40'000;

  std::int64_t last = 0;
  std::int64_t watched = 0;
  std::int64_t lost = 0;
  std::int64_t pauses = 0;

  /// A display pauses us once a frame, up to 360 times a second, and the faster ones briefly. A
  /// program does so more often, or for longer. A coarse clock does nothing but jump.
  [[nodiscard]] bool shows_another_program() const {
    if (watched == 0) return false;
    const double per_second =
        1e9 * static_cast<double>(pauses) / static_cast<double>(watched + lost);
    return per_second > 400 || (pauses > launches / 8 && lost > watched / 8);
  }
};

}  // namespace warplab
