#pragma once

#include "forecast/sampling/sample.hpp"
#include "model/machine.hpp"

namespace warplab::forecast {

/// Device memory under one launch's traffic. The busier it is, the longer each load waits.
class Dram {
 public:
  Dram(const DramTraffic& traffic, double launches, double waves, const Machine& machine);

  double read = 0;  ///< In bytes, for each launch.
  double written = 0;
  double busy_ns = 0;       ///< What those take at the least,
  double scattered_ns = 0;  ///< of which this is lost to short runs,
  double disorder_ns = 0;   ///< and this to writes that are not in order.

  /// While it is busy for that part of the time.
  [[nodiscard]] LoadedLatency latency(double busy) const;

 private:
  const Speeds& speeds_;
};

}  // namespace warplab::forecast
