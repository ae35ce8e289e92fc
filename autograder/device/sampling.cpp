#include "device/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include "model/steadiness.hpp"

namespace warplab {
namespace {

constexpr int first_samples = 21;
constexpr int most_samples = 102;
constexpr int fewest_samples = 5;
constexpr double seconds_of_sampling = 3;  // So that a very slow answer is not timed for minutes.
constexpr double longest_delay = 4e-3;     // Two of the turns that the GPU gives each program.
constexpr double precise_spread = 0.0075;
constexpr double hopeless_part_of_threshold = 0.25;

struct Quartiles {
  double lower = 0;
  double upper = 0;

  /// The mean of the samples between them. A copy's times fall in two groups, about a microsecond
  /// apart, and their median would jump from one to the other between runs.
  double middle = 0;

  [[nodiscard]] double spread() const { return (upper - lower) / middle; }
};

Quartiles quartiles(std::vector<Sample> samples, double Sample::*seconds) {
  std::ranges::sort(samples, {}, seconds);
  const std::size_t quarter = samples.size() / 4;
  const auto half = std::span(samples).subspan(quarter, samples.size() - 2 * quarter);
  double excess = 0;  // Over the lowest, so that equal samples give exactly their value.
  for (const Sample& sample : half) excess += sample.*seconds - half.front().*seconds;
  return {half.front().*seconds, half.back().*seconds,
          half.front().*seconds + excess / static_cast<double>(half.size())};
}

Measurement judge(const std::vector<Sample>& samples, std::uint64_t bytes, double threshold) {
  const Quartiles plan = quartiles(samples, &Sample::plan_seconds);
  const Quartiles yardstick = quartiles(samples, &Sample::yardstick_seconds);
  Bandwidth bandwidth{static_cast<double>(bytes) / plan.middle / 1e9,
                      yardstick.middle / plan.middle,
                      threshold,
                      std::max(plan.spread(), yardstick.spread()),
                      static_cast<int>(samples.size()),
                      plan.middle * 1e3};
  if (bandwidth.spread > steady_spread) {
    bandwidth.at_least = yardstick.lower / plan.upper;
    bandwidth.at_most = yardstick.upper / plan.lower;
    if (yardstick.spread() > steady_spread)
      bandwidth.at_most.reset();  // Something else slows the GPU.
  }
  return {bandwidth, bandwidth.against(threshold)};
}

Measurement measure_once(const TakeSample& take_sample, std::uint64_t bytes, double threshold) {
  std::vector<Sample> samples;
  double spent = 0;
  bool hopeless = true;
  const auto sample_up_to = [&](int count) {
    while (std::ssize(samples) <
           (spent < seconds_of_sampling && !hopeless ? count : fewest_samples)) {
      const Sample& sample = samples.emplace_back(take_sample(0));
      spent += sample.plan_seconds;
      hopeless = hopeless && sample.yardstick_seconds / sample.plan_seconds <
                                 hopeless_part_of_threshold * threshold;
    }
    return judge(samples, bytes, threshold);
  };
  const Measurement first = sample_up_to(first_samples);
  const bool close = std::abs(first.bandwidth.share - threshold) < close_margin * threshold;
  const double enough = first.status == Status::pass ? precise_spread : steady_spread;
  return close || first.bandwidth.spread > enough ? sample_up_to(most_samples) : first;
}

/// The most that pauses can have added to one of the fastest third of spans of about that length.
double time_lost(double seconds, const ClockWatch& seen) {
  const double expected = seconds * 1e9 * real(seen.pauses) / real(seen.watched + seen.lost);
  return expected < 0.5 ? 0 : std::ceil(expected) * real(seen.lost) / real(seen.pauses) / 1e9;
}

Measurement measure_between_pauses(const TakeSample& take_sample, std::uint64_t bytes,
                                   double threshold, const ClockWatch& seen) {
  std::vector<double> plans;
  std::vector<double> yardsticks;
  double spent = 0;
  while (std::ssize(plans) < (spent < seconds_of_sampling ? most_samples : 3 * fewest_samples)) {
    // Multiples of the golden ratio spread evenly, however many there are.
    const Sample sample =
        take_sample(longest_delay * std::fmod(real(plans.size()) * std::numbers::phi, 1));
    plans.push_back(sample.plan_seconds);
    yardsticks.push_back(sample.yardstick_seconds);
    spent += sample.plan_seconds;
  }
  std::ranges::sort(plans);
  std::ranges::sort(yardsticks);
  std::vector<Sample> fastest(plans.size() / 3);
  for (std::size_t at = 0; at < fastest.size(); ++at) fastest[at] = {plans[at], yardsticks[at]};

  Bandwidth bandwidth = judge(fastest, bytes, threshold).bandwidth;
  const auto part_kept = [&](double seconds) {
    return std::max(1 - time_lost(seconds, seen) / seconds, 0.01);
  };
  bandwidth.at_least *= part_kept(fastest.front().yardstick_seconds);
  if (bandwidth.at_most) *bandwidth.at_most /= part_kept(fastest.front().plan_seconds);
  const Status status = bandwidth.against(threshold);
  return {bandwidth, status, status == Status::unmeasured};
}

}  // namespace

Measurement measure(const TakeSample& take_sample, std::uint64_t bytes, double threshold,
                    const std::function<ClockWatch()>& watch) {
  const auto attempt = [&] {
    Measurement own = measure_once(take_sample, bytes, threshold);
    const ClockWatch seen = watch();
    if (seen.is_quiet()) return own;
    if (seen.shows_another_program()) return Measurement{own.bandwidth, Status::unmeasured, true};
    return measure_between_pauses(take_sample, bytes, threshold, seen);
  };
  Measurement first = attempt();
  if (first.status == Status::pass) return first;
  const Measurement second = attempt();
  if (first.status != Status::fail || second.status != Status::fail) {
    return second.status == Status::fail ? first : second;
  }
  return first.bandwidth.share > second.bandwidth.share ? first : second;
}

}  // namespace warplab
