#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// Numbers as a profile shows them, to three digits at most.
namespace warplab {

/// "268 MB" for the unit "B", and "1.21 M" for none.
std::string scaled_text(double value, std::string_view unit = {});

/// "268 MB".
std::string bytes_text(std::uint64_t bytes);

/// "180 us".
std::string duration_text(double milliseconds);

/// "64%" for 0.64.
std::string percent_text(double part);

}  // namespace warplab
