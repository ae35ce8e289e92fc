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

}  // namespace

StandIns::StandIns(const LaunchSample& sample, Streams& streams, std::uint64_t each, int resident)
    : blocks_each(each),
      mean_length(sample.mean_length),
      is_queue(takes_work_from_a_queue(sample)),
      longest(std::ranges::max_element(sample.blocks, {}, &BlockTrace::length) -
              sample.blocks.begin()),
      shift{.resident = resident} {
  double steps = 1;
  for (const auto& warp : streams.of(is_queue ? longest : sample.traces_like(mean_length).front()))
    steps += real(warp.size());
  const auto waves =
      std::max<std::uint64_t>(fewest_waves, std::llround(steps_to_replay / steps / resident));
  const std::uint64_t count = std::min(each, waves * resident + each % resident);
  variety = std::max<std::size_t>(2, std::llround(2 * steps_to_replay / steps));
  double traced_length = 0;
  for (std::size_t at = 0; at < count; ++at) {
    const double place =
        std::fmod(0.5 + real(at) * std::numbers::phi, 1) * real(sample.lengths.size());
    const std::vector<std::size_t> like =
        sample.traces_like(real(sample.lengths[static_cast<std::size_t>(place)]));
    const std::size_t traced = is_queue || count == 1 ? longest : like[at % variety % like.size()];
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
