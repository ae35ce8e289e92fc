#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warplab {

/// The number in a reply such as "4", "4.0", "3,9", "1,024" or "4 sectors". Nothing if there is
/// more to it, or if its unit is not `unit`.
std::optional<double> number_in_reply(const std::string& reply, std::string_view unit);

/// Whether a number agrees with one of the simulator's, which have one decimal.
bool same_figure(double number, double figure);

}  // namespace warplab
