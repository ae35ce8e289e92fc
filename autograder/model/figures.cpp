#include "model/figures.hpp"

#include <fmt/core.h>

#include <array>

#include "model/text.hpp"

namespace warplab {
namespace {

/// From here on, three digits would round to 1,000.
constexpr double next_prefix_from = 999.5;

}  // namespace

std::string scaled_text(double value, std::string_view unit) {
  constexpr std::array prefixes{"", "K", "M", "G", "T", "P", "E"};
  std::size_t step = 0;
  for (; value >= next_prefix_from && step + 1 < prefixes.size(); ++step) value /= 1000;
  return std::string(trimmed(fmt::format("{:.3g} {}{}", value, prefixes.at(step), unit)));
}

std::string bytes_text(std::uint64_t bytes) {
  return scaled_text(static_cast<double>(bytes), "B");
}

std::string duration_text(double milliseconds) {
  if (1000 * milliseconds < next_prefix_from) return fmt::format("{:.3g} us", 1000 * milliseconds);
  if (milliseconds < next_prefix_from) return fmt::format("{:.3g} ms", milliseconds);
  return fmt::format("{:.2f} s", milliseconds / 1000);
}

std::string percent_text(double part) {
  return fmt::format("{:.0f}%", 100 * part);
}

}  // namespace warplab
