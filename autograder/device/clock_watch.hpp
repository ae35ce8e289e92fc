#pragma once

#include <cstdint>

namespace warplab {

/// What a series of kernels has seen of the GPU's clock. It jumps whenever other work has the GPU:
/// in a turn of its own, or between two of the kernels, as under MPS.
struct ClockWatch {
  static constexpr int launches = 100;
  static constexpr std::int64_t stretch = 250'000;  ///< Of each launch. All times are nanoseconds.
  static constexpr std::int64_t least_pause = 40'000;

  std::int64_t last = 0;
  std::int64_t watched = 0;
  std::int64_t lost = 0;
  std::int64_t pauses = 0;

  /// An idle H200 pauses twice. A coarse clock does nothing but jump.
  [[nodiscard]] bool is_quiet() const { return pauses <= 4 || watched == 0; }

  /// A display's turns are brief, and however fast it is, the GPU gives it under 20 in a watch.
  [[nodiscard]] bool shows_another_program() const {
    return !is_quiet() && (pauses > 24 || lost > watched / 3);
  }
};

}  // namespace warplab
