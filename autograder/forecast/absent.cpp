// Stands in for the forecast in the build for a first verdict, which never gets to the timed size.
#include "forecast/forecaster.hpp"
#include "model/error.hpp"

namespace warplab::forecast {

std::vector<KernelProfile> profile_kernels(std::span<const LaunchSample> /*samples*/,
                                           const Program& /*program*/, const Machine& /*gpu*/) {
  throw Error("warplab was built with WARPLAB_OPTIMISE off");
}

CallForecast forecast_call(const Call& call, const Program& program, const Machine& gpu) {
  return {{}, profile_kernels(call.launches, program, gpu)};
}

void order_by_gain(std::vector<Finding>& /*findings*/,
                   const std::vector<KernelProfile>& /*kernels*/) {}

Roofs roofs_of(const Machine& /*gpu*/) {
  return {};
}

}  // namespace warplab::forecast
