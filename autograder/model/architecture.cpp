#include "model/architecture.hpp"

#include <charconv>

#include "model/error.hpp"

namespace warplab {

std::string Architecture::name() const {
  return std::to_string(number) + (specific ? "a" : "");
}

int Architecture::shared_per_block() const {
  constexpr int kib = 1024;
  if (number < 75) return 96 * kib;
  if (number == 75) return 64 * kib;
  if (number == 80 || number == 87) return 163 * kib;
  return number >= 90 && number < 120 ? 227 * kib : 99 * kib;
}

int Architecture::largest_cluster() const {
  if (number < 90) return 1;
  return number < 120 ? 16 : portable_cluster_blocks;
}

Architecture architecture_named(std::string_view text) {
  std::string_view digits = text;
  for (const std::string_view prefix : {"compute_", "sm_"}) {
    if (text.starts_with(prefix)) digits.remove_prefix(prefix.size());
  }
  Architecture named{0, digits.ends_with('a')};
  if (named.specific) digits.remove_suffix(1);
  const char* end = std::from_chars(digits.begin(), digits.end(), named.number).ptr;
  if (end != digits.end() || named.number < 10 || named.number > 999)
    throw Error("an architecture is a name such as compute_80, not '{}'", text);
  return named;
}

}  // namespace warplab
