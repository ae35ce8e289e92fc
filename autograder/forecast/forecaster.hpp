#pragma once

#include <optional>
#include <span>
#include <vector>

#include "forecast/sampling/sample.hpp"
#include "model/forecast.hpp"
#include "model/program.hpp"

namespace warplab::forecast {

/// For each kernel among the samples, in the order of their first launches. `program` has been
/// assembled for `gpu`, which has speeds, and its listings have been written.
std::vector<KernelProfile> profile_kernels(std::span<const LaunchSample> samples,
                                           const Program& program, const Machine& gpu);

/// Gives each advice on a costly line the gain that the kernels' own advice on that line has, and
/// puts the greatest first. Faults stay in front.
void order_by_gain(std::vector<Finding>& findings, const std::vector<KernelProfile>& kernels);

Roofs roofs_of(const Machine& gpu);

/// What one call of an answer's function does.
struct Call {
  std::vector<LaunchSample> launches;
  std::vector<std::uint64_t> fills;  ///< The bytes of each memset, upload and copy.
  TaskWork work;
};

struct CallForecast {
  Forecast forecast;  ///< With no threshold.
  std::vector<KernelProfile> kernels;
};

CallForecast forecast_call(const Call& call, const Program& program, const Machine& gpu);

}  // namespace warplab::forecast
