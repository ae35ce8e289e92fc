#pragma once

#include <chrono>
#include <string>

namespace warplab {

/// Where a course's clocks are. Nothing depends on the zone of the machine.
struct TimeZone {
  std::chrono::minutes offset{0};  ///< From UTC, as `due` gives it.
  std::string name{};  ///< Such as "Europe/Madrid", which knows of summer time. It comes first.

  bool operator==(const TimeZone&) const = default;

  /// When those clocks show `time`; the first time, if they are put back and show it twice. Throws
  /// an Error if this machine does not know the name. No other thread may be running.
  [[nodiscard]] std::chrono::sys_seconds instant(std::chrono::local_seconds time) const;
};

}  // namespace warplab
