#include "cli/check/change_text.hpp"

#include <fmt/core.h>

#include <cmath>

#include "model/figures.hpp"
#include "report/forecast_text.hpp"

namespace warplab::cli {
namespace {

constexpr std::size_t most_moved_counts = 4;

std::string change_row(std::string_view name, std::string_view before, std::string_view now,
                       std::string_view remark = {}) {
  return fmt::format("  {:31} {:>12} {:>12}{}{}", name, before, now, remark.empty() ? "" : "  ",
                     remark);
}

/// By the hundredths that are shown.
std::string best_remark(const SpeedSeries& series, Style style) {
  if (std::round(100 * series.latest.share) > std::round(100 * series.best_before))
    return style.paint(Tone::good, "your best so far");
  return fmt::format("your best is {:.2f}", series.best_before);
}

}  // namespace

std::string change_text(const SpeedSeries& series, Style style) {
  if (!series.previous) return {};
  const Attempt& before = *series.previous;
  const Attempt& now = series.latest;
  std::string text =
      style.paint(Tone::strong, fmt::format("What changed, as {} the {}",
                                            series.measured ? "measured on" : "estimated for",
                                            printable(short_gpu(series.gpu))));
  const auto add = [&](const std::string& row) { text += '\n' + row; };
  add(style.paint(Tone::faint, change_row("", "last version", "now")));
  add(change_row("share", fmt::format("{:.2f}", before.share), fmt::format("{:.2f}", now.share),
                 best_remark(series, style)));
  const std::vector<MovedCount> moved = moved_counts(before, now, most_moved_counts);
  const bool new_limit = before.limit != now.limit && !before.limit.empty() && !now.limit.empty();
  if (series.measured && (new_limit || !moved.empty()))
    add(style.paint(Tone::faint, "  and by the model:"));
  if (new_limit) add(change_row("limit", printable(before.limit), printable(now.limit)));
  for (const MovedCount& count : moved) {
    add(change_row(
        count.name, scaled_text(count.before), scaled_text(count.now),
        count.before == 0 ? "" : fmt::format("{:+.0f}%", 100 * (count.now / count.before - 1))));
  }
  return text + '\n';
}

}  // namespace warplab::cli
