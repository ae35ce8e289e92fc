#pragma once

#include <optional>
#include <string>

#include "harness/memory_checks.hpp"

/// What lies around a wrong element, in the output and in the inputs.
namespace warplab {

/// "`in[7]`", if that element alone has this value, and chance would not give it.
std::optional<std::string> input_holding(std::span<const std::uint8_t> value,
                                         const Workload& workload);

/// A small table of an element and its neighbours, what they should be, and the inputs that they
/// most likely come from. Empty if it would show only the element.
std::string nearby_table(const Actual& actual, const Expected& expected, std::uint64_t index,
                         const Workload& workload);

}  // namespace warplab
