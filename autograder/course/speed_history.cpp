#include "course/speed_history.hpp"

#include <algorithm>
#include <utility>

namespace warplab {
namespace {

/// Random inputs move some counts by less.
constexpr double least_factor_moved = 1.03;

std::map<std::string, double> counts_of(const LessonResult& result) {
  std::map<std::string, double> counts;
  if (result.kernels.empty()) return counts;
  const auto add = [&](const char* name, std::uint64_t count) {
    counts[name] += static_cast<double>(count);
  };
  for (const KernelProfile& kernel : result.kernels) {
    add("launches", kernel.launches);
    add("sectors", kernel.bytes.l1.sum() / sector_bytes);
    add("requested bytes", kernel.bytes.requested.sum());
    add("L2 bytes", kernel.bytes.l2.sum());
    add("DRAM bytes", kernel.bytes.dram.sum());
    add("instructions", kernel.instructions);
  }
  add("wavefronts at the budget's size", 0);
  for (const LineCost& line : result.lines) {
    if (line.space == Space::shared) add("wavefronts at the budget's size", line.traffic.cost);
  }
  const KernelProfile& longest =
      *std::ranges::max_element(result.kernels, {}, &KernelProfile::forecast_ms);
  add("blocks", longest.grid.count());
  add("registers", longest.registers);
  counts["occupancy, in %"] = 100 * longest.occupancy;
  return counts;
}

void add_attempt(SpeedHistory& history, const std::string& gpu, bool measured, Attempt attempt) {
  const auto series = std::ranges::find_if(
      history, [&](const SpeedSeries& it) { return it.gpu == gpu && it.measured == measured; });
  if (series == history.end()) return history.push_back({gpu, measured, std::move(attempt)});
  if (series->latest.fingerprint != attempt.fingerprint) {
    series->best_before = std::max(series->best_before, series->latest.share);
    series->previous = series->latest;
  }
  series->latest = std::move(attempt);
}

/// At least 1, whichever way it moved.
double factor_moved(const MovedCount& count) {
  const auto [low, high] = std::minmax(count.before, count.now);
  return std::max(high, 1.0) / std::max(low, 1.0);
}

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): nlohmann finds it by its argument's namespace.
WARPLAB_DEFINE_JSON(Attempt, fingerprint, share, limit, counts, counted_at)
WARPLAB_DEFINE_JSON(SpeedSeries, gpu, measured, latest, previous, best_before)

void note_speed(SpeedHistory& history, const LessonResult& result, const std::string& fingerprint) {
  Attempt attempt{fingerprint};
  if (const auto& forecast = result.forecast) {
    attempt = {fingerprint, forecast->share, std::string(name(forecast->limit)), counts_of(result),
               forecast->gpu + ' ' + forecast->setting};
    add_attempt(history, forecast->gpu, false, attempt);
  }
  if (!result.bandwidth || !result.gpu) return;
  if (result.forecast && result.forecast->gpu != *result.gpu) attempt = {fingerprint};
  attempt.share = result.bandwidth->share;
  add_attempt(history, *result.gpu, true, attempt);
}

const SpeedSeries* series_ending_with(const SpeedHistory& history, const LessonResult& result) {
  const auto found = std::ranges::find_if(history, [&](const SpeedSeries& it) {
    if (result.bandwidth)
      return it.measured && it.gpu == result.gpu && it.latest.share == result.bandwidth->share;
    return result.forecast && !it.measured && it.gpu == result.forecast->gpu &&
           it.latest.share == result.forecast->share;
  });
  return found == history.end() ? nullptr : &*found;
}

std::vector<MovedCount> moved_counts(const Attempt& before, const Attempt& now, std::size_t most) {
  std::vector<MovedCount> moved;
  if (before.counted_at != now.counted_at) return moved;
  for (const auto& [name, count] : now.counts) {
    if (before.counts.contains(name)) moved.push_back({name, before.counts.at(name), count});
  }
  std::erase_if(moved, [](const MovedCount& it) { return factor_moved(it) < least_factor_moved; });
  std::ranges::stable_sort(moved, std::greater{}, factor_moved);
  moved.resize(std::min(moved.size(), most));
  return moved;
}

}  // namespace warplab
