#pragma once

#include "simulator/observer.hpp"

/// Shuffles, votes and `__syncwarp`. Lanes wait until every live lane in their mask has made the
/// same kind of call with the same mask, from any place in the code.
namespace warplab::sim {

/// Completes a call at once, unless it must wait for other lanes than `lanes`.
bool meet_at_once(Warp& warp, const Op& op, Mask lanes, Audience audience);

/// Completes each call of the warp that has all its lanes.
void hold_meetings(Warp& warp, Audience audience);

/// Ends a deadlock: completes each call with the lanes that have come. False if none waits.
bool force_meetings(Block& block, Audience audience);

}  // namespace warplab::sim
