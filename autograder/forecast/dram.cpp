#include "forecast/dram.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warplab::forecast {
namespace {

/// In a queue the wait grows as busy / (1 - busy), so that is what latencies are joined over.
double pressure_of(double busy) {
  constexpr double most = 0.98;  // A probe reaches the peak, with a latency that is still finite.
  return most * std::min(busy, 1.0) / (1 - most * std::min(busy, 1.0));
}

LoadedLatency latency_at(const std::vector<LoadedLatency>& curve, double peak, double pressure) {
  const auto own = [&](const LoadedLatency& point) { return pressure_of(point.gb_per_s / peak); };
  const auto above =
      std::ranges::find_if(curve, [&](const auto& it) { return own(it) > pressure; });
  if (above == curve.begin()) return curve.front();
  const LoadedLatency& low = *std::prev(above);
  if (above == curve.end()) {  // The probe could not ask for more, which would wait in the queue.
    const double factor = std::pow((1 + pressure) / (1 + own(low)), 0.5);
    return {0, low.mean_ns * factor, low.deviation_ns * factor};
  }
  const double part = (pressure - own(low)) / (own(*above) - own(low));
  return {0, std::lerp(low.mean_ns, above->mean_ns, part),
          std::lerp(low.deviation_ns, above->deviation_ns, part)};
}

/// The more that a wave of blocks has to write, the further they drift apart: from not at all with
/// 16 bytes for each thread, to as far as they will with 256.
double drift_of(double bytes_a_wave, const Machine& machine) {
  const double each = bytes_a_wave / machine.multiprocessors / machine.threads_per_multiprocessor;
  return std::log2(std::clamp(each / 16, 1.0, 16.0)) / 4;
}

}  // namespace

Dram::Dram(const DramTraffic& traffic, double launches, double waves, const Machine& machine)
    : read(std::reduce(traffic.read.begin(), traffic.read.end()) / launches),
      written(std::reduce(traffic.written.begin(), traffic.written.end()) / launches),
      speeds_(*machine.speeds) {
  const double copy_ns = 2 / speeds_.copy_gb_per_s;  // For a byte in and a byte out.
  double in_long_runs = written;
  for (std::size_t run = 0; scattered_run_bytes[run] <= cache_line_bytes; ++run) {
    scattered_ns += (traffic.read[run] * (speeds_.scattered_reads[run] - 1) +
                     traffic.written[run] * (speeds_.scattered_writes[run] - 1)) *
                    copy_ns / launches;
    in_long_runs -= traffic.written[run] / launches;
  }
  // Turning from reads to writes takes time, and more if the writes are not in order.
  const double turning_ns = copy_ns - 1 / speeds_.read_gb_per_s - 1 / speeds_.write_gb_per_s;
  const double unordered_ns = traffic.unordered * (2 / speeds_.unordered_copy_gb_per_s - copy_ns);
  const double drifting_ns = drift_of(written / std::max(waves, 1.0), machine) *
                             (2 / speeds_.drifting_copy_gb_per_s - copy_ns);
  disorder_ns =
      std::max(std::min(read, in_long_runs) * unordered_ns, std::min(read, written) * drifting_ns);
  busy_ns = read / speeds_.read_gb_per_s + written / speeds_.write_gb_per_s +
            std::min(read, written) * turning_ns + scattered_ns + disorder_ns;
}

LoadedLatency Dram::latency(double busy) const {
  const double pressure = pressure_of(busy);
  const LoadedLatency reading =
      latency_at(speeds_.reading_latency, speeds_.read_gb_per_s, pressure);
  const LoadedLatency copying =
      latency_at(speeds_.copying_latency, speeds_.copy_gb_per_s, pressure);
  const double part = std::min(1.0, 2 * written / std::max(read + written, 1.0));
  return {0, std::lerp(reading.mean_ns, copying.mean_ns, part),
          std::lerp(reading.deviation_ns, copying.deviation_ns, part)};
}

}  // namespace warplab::forecast
