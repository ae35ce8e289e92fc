#include "report/forecast_text.hpp"

#include <fmt/core.h>

#include <array>

#include "report/finding_text.hpp"

namespace warplab {
namespace {

/// A third decimal only where two would hide on which side of the threshold the range ends.
std::string estimate_text(const Forecast& forecast, std::string_view of) {
  const auto looks_like_threshold = [&](double end) {
    return end < forecast.threshold &&
           fmt::format("{:.2f}", end) == fmt::format("{:.2f}", forecast.threshold);
  };
  const int decimals =
      looks_like_threshold(forecast.low) || looks_like_threshold(forecast.high) ? 3 : 2;
  return fmt::format(
      "about {1:.2f} ({2:.{0}f} to {3:.{0}f}){4} on the {5}, and {6:.{0}f} is needed", decimals,
      forecast.share, forecast.low, forecast.high, of, short_gpu(forecast.gpu), forecast.threshold);
}

}  // namespace

std::string_view short_gpu(std::string_view gpu) {
  constexpr std::string_view maker = "NVIDIA ";
  return gpu.starts_with(maker) ? gpu.substr(maker.size()) : gpu;
}

std::string share_text(const Forecast& forecast) {
  return estimate_text(forecast, "");
}

std::string forecast_summary(const Forecast& forecast) {
  return "an estimate: " +
         estimate_text(forecast, fmt::format(" of {}", description(forecast.yardstick))) +
         (forecast.verdict() == Forecast::Verdict::close ? ". Only a GPU can tell" : "");
}

Tone tone_of(Forecast::Verdict verdict) {
  constexpr std::array tones{Tone::good, Tone::doubtful, Tone::bad};
  return tones.at(static_cast<std::size_t>(verdict));
}

bool shows_forecast(const LessonResult& result) {
  return result.forecast && !(result.bandwidth && result.gpu == result.forecast->gpu);
}

bool shows_limit(const LessonResult& result) {
  return shows_forecast(result) ||
         (result.forecast && result.bandwidth->share < result.bandwidth->threshold);
}

std::string limit_title(Limit limit) {
  constexpr std::array<std::string_view, limit_count> words{
      "DRAM",         "the L2 cache", "L1 and shared memory",       "latency",
      "instructions", "atomics",      "starting blocks or kernels", "imbalance"};
  return fmt::format("limited by {}", words.at(static_cast<std::size_t>(limit)));
}

std::string limit_text(Limit limit, const SourceLine& where, std::string_view reason, Style style) {
  std::string text = fmt::format("  {} (estimate)", style.paint(Tone::strong, limit_title(limit)));
  if (where.line != 0) text += "  " + style.paint(Tone::strong, place_text(where));
  return text + '\n' + quoted_line(where) + wrapped(reason, 4);
}

}  // namespace warplab
