#include "forecast/stand_ins.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "forecast/habits.hpp"

namespace warplab::forecast {
namespace {

constexpr double steps_to_replay = 40'000;
constexpr std::uint64_t fewest_waves = 4;

/// Traces that are equally near take turns. The first and last blocks are seldom typical.
std::size_t traced_like(const std::vector<BlockTrace>& traces, double length, std::size_t turn) {
  std::vector<std::size_t> nearest;
  double least = INFINITY;
  for (std::size_t at = 0; at < traces.size(); ++at) {
    const bool is_end = at == 0 || at + 1 == traces.size();
    const double distance = std::abs(real(traces[at].length) - length) + (is_end ? 0.5 : 0);
    if (distance < least) nearest.clear();
    if (distance <= least) nearest.push_back(at);
    least = std::min(least, distance);
  }
  return nearest[turn % nearest.size()];
}

}  // namespace

StandIns::StandIns(const LaunchSample& sample, Streams& streams, std::uint64_t each, int resident)
    : blocks_each(each),
      mean_length(sample.mean_length()),
      is_queue(takes_work_from_a_queue(sample)),
      longest(std::ranges::max_element(sample.blocks, {}, &BlockTrace::length) -
              sample.blocks.begin()),
      shift{.resident = resident} {
  double steps = 1;
  for (const auto& warp :
       streams.of(is_queue ? longest : traced_like(sample.blocks, mean_length, 0)))
    steps += real(warp.size());
  const auto waves =
      std::max<std::uint64_t>(fewest_waves, std::llround(steps_to_replay / steps / resident));
  const std::uint64_t count = std::min(each, waves * resident + each % resident);
  const auto variety = std::max<std::size_t>(2, std::llround(2 * steps_to_replay / steps));
  double traced_length = 0;
  for (std::size_t at = 0; at < count; ++at) {
    const double place =
        std::fmod(0.5 + real(at) * std::numbers::phi, 1) * real(sample.lengths.size());
    const std::size_t traced =
        is_queue || count == 1
            ? longest
            : traced_like(sample.blocks, real(sample.lengths[static_cast<std::size_t>(place)]),
                          at % variety);
    ++uses[traced];
    shift.blocks.push_back(&streams.of(traced));
    traced_length += real(sample.blocks[traced].length) * sample.blocks[traced].kept;
  }
  per_block = mean_length / traced_length;
  stretch =
      count == 1 && !is_queue ? real(sample.longest) / traced_length : per_block * real(count);
}

double StandIns::cycles_of(const Replay& replayed) const {
  const std::size_t count = replayed.starts.size();
  if (count == blocks_each) return replayed.time * stretch;
  const std::size_t steady = (count - 1 - shift.resident) / shift.resident * shift.resident;
  const double each = (replayed.starts.back() - replayed.starts[count - 1 - steady]) / real(steady);
  return (replayed.time + each * real(blocks_each - count)) * stretch;
}

}  // namespace warplab::forecast
