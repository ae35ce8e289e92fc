#pragma once

#include <map>
#include <vector>

#include "forecast/stand_ins.hpp"

namespace warplab::forecast {

/// What all the blocks of a launch ask through one instruction of the PTX, of one kind of memory.
struct Tally {
  int source = -1;
  Pattern::Memory memory = Pattern::global;
  Step::Kind kind = Step::load;
  double requests = 0;
  double bytes = 0;
  double cycles = 0;
  double ideal_cycles = 0;
  double sectors = 0;
  double ideal_sectors = 0;
  double lines = 0;
  int width = 0;  ///< For each lane.

  Tally& operator+=(const Tally& more);
};

/// What a launch does, however long that takes.
struct Work {
  std::vector<Tally> tallies;
  std::map<int, double> instructions_by_source;
  double instructions = 0;
  double locked_sections = 0;
  double bytes_in_a_batch = 0;  ///< That a thread loads between two waits for them.
  double common_turns = 0;      ///< Of atomics on addresses that blocks have in common,
  int common_source = -1;       ///< and the instruction of the last.
  double hottest_part = 0;      ///< Of those, in one granule.
};

Work work_of(const LaunchSample& sample, const StandIns& stand_ins, Streams& streams);

}  // namespace warplab::forecast
