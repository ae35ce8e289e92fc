#include "reading/reply.hpp"

#include <fmt/core.h>

#include <cmath>
#include <regex>

namespace warplab {

std::optional<double> number_in_reply(const std::string& reply, std::string_view unit) {
  constexpr std::size_t longest = 100;
  const std::regex grammar(
      fmt::format(R"(\s*(\d+(?:,\d\d\d)*)(?:[.,](\d+))?\s*(?:{}s?)?\.?\s*)", unit),
      std::regex::icase);
  std::smatch match;
  if (reply.size() > longest || !std::regex_match(reply, match, grammar)) return std::nullopt;
  std::string whole = match.str(1);
  std::erase(whole, ',');
  return std::stod(whole + '.' + match.str(2));
}

bool same_figure(double number, double figure) {
  constexpr double rounding = 0.051;
  return std::abs(number - figure) <= rounding;
}

}  // namespace warplab
