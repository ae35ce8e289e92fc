#pragma once

#include "forecast/sampling/sample.hpp"

/// The ways in which blocks depend on each other, which one multiprocessor cannot see.
namespace warplab::forecast {

/// Blocks take their work from a counter, so a GPU evens it out however the simulator shared it.
bool takes_work_from_a_queue(const LaunchSample& sample);

/// A block publishes a flag in global memory, and waits for those of the blocks before it.
struct LookBack {
  int window = 0;        ///< The flags that it reads at once. 0 if it does no such thing.
  bool chained = false;  ///< It publishes nothing until it has heard, so blocks go one by one.
  bool fenced = false;   ///< A flag and its value lie apart, with a fence between their loads.
  int instruction = 0;   ///< The load or the atomic.
};

LookBack look_back_of(const LaunchSample& sample);

}  // namespace warplab::forecast
