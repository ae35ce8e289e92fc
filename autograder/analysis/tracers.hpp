#pragma once

#include <cstdint>

#include "simulator/state.hpp"

namespace warplab {

// The bits of sim::Warp::traced.
inline constexpr std::uint8_t tracing_unknowns = 1;
inline constexpr std::uint8_t tracing_loads = 2;
inline constexpr std::uint8_t tracing_sample = sim::traced_everywhere;

}  // namespace warplab
