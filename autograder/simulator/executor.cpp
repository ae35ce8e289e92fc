#include "simulator/executor.hpp"

#include "simulator/schedule/parallel.hpp"
#include "simulator/schedule/watched.hpp"

namespace warplab::sim {

// Observers see stretches of time in which no other block runs. So whatever orders two accesses
// that they see is seen too, and they raise no false alarm.
void run(const Grid& grid, Environment& environment) {
  // The last block has the ragged edge, and may gather the results of the one before.
  constexpr std::uint64_t last_blocks = 2;

  Residents residents(grid, environment);
  environment.notify(&Observer::on_grid_start, grid);
  run_watched(residents, environment.watched_ops);
  if (!residents.all_done()) run_in_parallel(residents, last_blocks);
  if (!residents.all_done()) run_watched(residents, last_blocks * environment.watched_ops);
  if (!residents.all_done()) run_in_parallel(residents, 0);
  environment.notify(&Observer::on_grid_end, grid);
}

}  // namespace warplab::sim
