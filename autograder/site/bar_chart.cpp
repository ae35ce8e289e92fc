#include "site/bar_chart.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warplab {

svg::Picture bar_chart(const std::vector<BarGroup>& groups, const std::vector<std::string>& series,
                       std::string_view yardstick) {
  constexpr int bar_pitch = 15;
  constexpr int bar_height = 12;
  constexpr int bar_styles = 3;
  constexpr double longest_bar = 76;  // The rest is for the figure beside it.
  double most = 1;
  for (const BarGroup& group : groups) {
    for (const std::optional<double>& share : group.shares)
      most = std::max(most, share.value_or(0));
  }
  const double scale = longest_bar / most;
  std::string shapes;
  int y = 12;
  for (const BarGroup& group : groups) {
    shapes += svg::label("name", 0, y + 10, group.label);
    y += 21;
    for (std::size_t at = 0; at < series.size(); ++at, y += bar_pitch) {
      const std::optional<double> share = group.shares.at(at);
      const double length = std::max(share.value_or(0), 0.0) * scale;
      if (share) {
        shapes += svg::box(fmt::format("bar{}{}", at % bar_styles, group.hollow ? " hollow" : ""),
                           0, length, y, bar_height);
      }
      shapes += svg::label("value", share ? length + 1 : 0, y + bar_height / 2.0, share_text(share),
                           {.aside = series[at]});
    }
    y += 4;
  }
  const std::string ceiling = svg::line("limit", scale, 16, scale, y) +
                              svg::label("number", scale, 6, std::string(yardstick));
  return {ceiling + shapes, y};
}

std::string share_text(std::optional<double> share) {
  return share ? fmt::format("{:.2f}", *share) : "not measured";
}

}  // namespace warplab
