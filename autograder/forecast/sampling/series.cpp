#include "forecast/sampling/series.hpp"

#include <cmath>

namespace warplab::forecast {
namespace {

constexpr std::size_t most_samples = 12;
constexpr double alike = 0.15;

/// What its time goes by: the longest block, or the work for each place on the GPU.
double span_of(const LaunchSample& sample) {
  return std::max(real(sample.longest),
                  sample.mean_length * real(sample.grid.count()) / real(sample.resident_blocks));
}

double unlikeness(const LaunchSample& one, const LaunchSample& other) {
  const auto apart = [](double first, double second) { return std::abs(std::log(first / second)); };
  return apart(real(one.grid.count()), real(other.grid.count())) +
         apart(real(one.block.count()), real(other.block.count())) +
         apart(real(one.resident_blocks), real(other.resident_blocks)) +
         apart(real(one.longest), real(other.longest));
}

/// The traces of the one that takes longer stand for both.
void merge(LaunchSample& kept, LaunchSample gone) {
  if (span_of(gone) > span_of(kept)) std::swap(kept, gone);
  kept.launches += gone.launches;
  kept.weight += gone.weight * span_of(gone) / span_of(kept);
  kept.totals += gone.totals;
  for (std::size_t run = 0; run < kept.dram.read.size(); ++run) {
    kept.dram.read[run] += gone.dram.read[run];
    kept.dram.written[run] += gone.dram.written[run];
  }
}

}  // namespace

void add_to_series(std::vector<LaunchSample>& samples, LaunchSample sample) {
  const std::vector<double> weights = sample.trace_weights(sample.blocks.size());
  for (std::size_t at = 0; at < weights.size(); ++at) {
    const BlockTrace& trace = sample.blocks[at];
    sample.totals += {{},
                      {},
                      weights[at] * real(trace.flops),
                      weights[at] * real(trace.instructions),
                      weights[at] * real(trace.active_lanes)};
  }
  samples.push_back(std::move(sample));

  std::vector<std::size_t> own;
  for (std::size_t at = 0; at < samples.size(); ++at) {
    if (samples[at].code == samples.back().code) own.push_back(at);
  }
  std::tuple<double, std::size_t, std::size_t> nearest(INFINITY, 0, 0);
  for (const std::size_t later : own) {
    for (std::size_t at = 0; own[at] < later; ++at)
      nearest = std::min(nearest, {unlikeness(samples[own[at]], samples[later]), own[at], later});
  }
  const auto [distance, first, second] = nearest;
  if (distance > alike && own.size() <= most_samples) return;
  merge(samples[first], std::move(samples[second]));
  samples.erase(samples.begin() + static_cast<std::ptrdiff_t>(second));
}

}  // namespace warplab::forecast
