#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warplab {

/// The calls of an answer's host code that are forbidden unless its lesson allows them.
enum class HostCall : std::uint8_t {
  device_to_symbol,  ///< A copy from device memory to a `__constant__` or `__device__` variable.
  device_to_device,  ///< Any copy within device memory.
};

/// As a manifest spells it.
constexpr std::string_view name(HostCall call) {
  return std::array{"device-to-symbol", "device-to-device"}.at(static_cast<std::size_t>(call));
}

}  // namespace warplab
