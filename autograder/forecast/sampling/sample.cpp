#include "forecast/sampling/sample.hpp"

#include <cmath>
#include <numeric>

namespace warplab::forecast {

Totals& Totals::operator+=(const Totals& more) {
  global = {global.read + more.global.read, global.written + more.global.written};
  shared = {shared.read + more.shared.read, shared.written + more.shared.written};
  flops += more.flops;
  instructions += more.instructions;
  active_lanes += more.active_lanes;
  return *this;
}

std::vector<std::size_t> LaunchSample::traces_like(double length) const {
  std::vector<std::size_t> nearest;
  double least = INFINITY;
  for (std::size_t at = 0; at < blocks.size(); ++at) {
    // The first and the last of many blocks are seldom typical.
    const bool is_end = blocks.size() < grid.count() && (at == 0 || at + 1 == blocks.size());
    const double distance = std::abs(real(blocks[at].length) - length) + (is_end ? 0.5 : 0);
    if (distance < least) nearest.clear();
    if (distance <= least) nearest.push_back(at);
    least = std::min(least, distance);
  }
  return nearest;
}

std::vector<double> LaunchSample::trace_weights(std::size_t variety) const {
  std::map<std::uint64_t, double> counts;
  for (const std::uint64_t length : lengths)
    counts[length] += real(grid.count()) / real(lengths.size());
  std::vector<double> weights(blocks.size());
  for (const auto& [length, count] : counts) {
    std::vector<std::size_t> nearest = traces_like(real(length));
    nearest.resize(std::min(nearest.size(), variety));
    for (const std::size_t at : nearest)
      weights[at] += count / real(nearest.size()) * real(length) / real(blocks[at].length);
  }
  return weights;
}

}  // namespace warplab::forecast
