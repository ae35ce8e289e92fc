#include "model/result.hpp"

#include <algorithm>
#include <numeric>

#include "model/error.hpp"
#include "model/text.hpp"

namespace warplab {

std::string_view name(Check check) {
  constexpr std::array<std::string_view, 5> names{"compiles", "correct", "safe", "efficient",
                                                  "bandwidth"};
  return names.at(static_cast<std::size_t>(check));
}

std::string_view name(Status status) {
  constexpr std::array<std::string_view, 4> names{"pass", "fail", "unmeasured", "skipped"};
  return names.at(static_cast<std::size_t>(status));
}

Check check_named(std::string_view text) {
  for (const Check check : all_checks) {
    if (name(check) == text) return check;
  }
  throw Error("'{}' is not one of the five checks", text);
}

std::string rate_text(const Bandwidth& bandwidth) {
  if (bandwidth.yardstick != Yardstick::copy)
    return fmt::format("{:.3g} TFLOP/s", bandwidth.tflop_per_s);
  return grouped(static_cast<std::uint64_t>(bandwidth.gb_per_s)) + " GB/s";
}

std::string speed_text(const Bandwidth& bandwidth, std::string_view setting) {
  return fmt::format("{}{}{}: a share of {:.2f} of {}", rate_text(bandwidth),
                     setting.empty() ? "" : " ", setting, bandwidth.share,
                     description(bandwidth.yardstick));
}

Status Bandwidth::against(double needed) const {
  if (at_least >= needed) return Status::pass;
  return at_most && *at_most < needed ? Status::fail : Status::unmeasured;
}

Bandwidth lower_of(const Bandwidth& one, const Bandwidth& other) {
  Bandwidth lower = other.share < one.share ? other : one;
  lower.at_least = std::min(one.at_least, other.at_least);
  for (const auto& bound : {one.at_most, other.at_most}) {
    if (bound) lower.at_most = std::min(*bound, lower.at_most.value_or(*bound));
  }
  return lower;
}

double total(const Points& points) {
  return std::accumulate(points.begin(), points.end(), 0.0);
}

bool LessonResult::any(Status status) const {
  return std::ranges::any_of(checks,
                             [&](const CheckResult& check) { return check.status == status; });
}

}  // namespace warplab
