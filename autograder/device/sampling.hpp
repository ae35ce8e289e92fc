#pragma once

#include <cstdint>
#include <functional>

#include "device/clock_watch.hpp"
#include "model/result.hpp"

namespace warplab {

/// One run of a plan, and one of its yardstick, timed one after the other.
struct Sample {
  double plan_seconds = 0;
  double yardstick_seconds = 0;
};

/// The GPU is first kept for `delay` seconds, outside the timed spans.
using TakeSample = std::function<Sample(double delay)>;

struct Measurement {
  Bandwidth bandwidth;
  Status status = Status::unmeasured;  ///< `unmeasured` if the GPU was too busy to tell.
  bool shared = false;                 ///< Another program was seen to run on the GPU.
};

/// The stop rule: takes samples until the mean of their middle half is clearly on one side of
/// `threshold`.
///
/// It takes 21, and 81 more if they are unsteady or within 5% of the threshold, or if they pass and
/// spread by over 0.75%. A failure is measured again, and the better of the two stands. Samples
/// that spread by over 5% mean a busy GPU: they pass only if their worst quartiles would, and fail
/// only if their best would and the copy is steady. Five samples that are all under a quarter of
/// the threshold are enough.
///
/// Every sample does the same work, so another program's turn can fall in the same part of each,
/// and leave them steady and wrong. So they count only if `watch` is quiet after them. Beside a
/// display, samples are taken again after delays of all lengths, and the fastest third count.
Measurement measure(const TakeSample& take_sample, std::uint64_t bytes, double threshold,
                    const std::function<ClockWatch()>& watch);

}  // namespace warplab
