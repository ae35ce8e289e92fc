#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace warplab {

/// A generation of GPUs, and the PTX that it runs.
struct Architecture {
  int number = 0;         ///< 90 for compute capability 9.0.
  bool specific = false;  ///< With the instructions that only this generation has, as in 90a.

  /// "75" or "90a", as it follows `compute_` or `sm_`.
  [[nodiscard]] std::string name() const;

  /// The most shared memory that a block can be given.
  [[nodiscard]] int shared_per_block() const;

  auto operator<=>(const Architecture&) const = default;
};

/// From "compute_80", "sm_90a" or "75". Throws an Error for anything else.
Architecture architecture_named(std::string_view text);

/// The course fixes this, so that all machines judge alike.
inline constexpr Architecture course_architecture{75};

}  // namespace warplab
