#pragma once

#include "forecast/multiprocessor.hpp"

namespace warplab::forecast {

/// The traced blocks that stand in for those of the busiest multiprocessor.
///
/// The simulator has measured the length of many blocks, from all over the grid. Some of those are
/// drawn, and each is replaced by the trace whose length is nearest.
struct StandIns {
  StandIns(const LaunchSample& sample, Streams& streams, std::uint64_t each, int resident);

  std::uint64_t blocks_each;  ///< That the multiprocessor gets. The shift may stop short of them.
  double mean_length;
  bool is_queue;
  std::size_t longest;  ///< Of the traces.

  Shift shift;
  std::size_t variety = 0;  ///< Of traces that are equally long, so many are used.
  double per_block = 0;     ///< From a sum over the shift, to what a mean block has.
  double stretch = 1;  ///< From the traces' lengths, to those of the blocks that they stand for.

  /// For all `blocks_each`. Those after the shift go on as its last waves did.
  [[nodiscard]] double cycles_of(const Replay& replayed) const;
};

}  // namespace warplab::forecast
