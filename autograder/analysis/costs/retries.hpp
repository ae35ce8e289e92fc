#pragma once

#include "analysis/costs/request_cost.hpp"
#include "simulator/observer.hpp"

namespace warplab {

/// Whether an op is an `atomicCAS` inside a loop, which a lane runs again if its swap fails.
bool is_looped_swap(const sim::Kernel& kernel, const sim::Op& op);

/// Whether the swap of an `atomicCAS` is about to fail for any lane.
bool any_swap_fails(const sim::Access& access);

/// For an atomic that ptxas turns into such a loop: how often the warp goes round again. In each
/// round, one lane succeeds at each address.
int rounds_repeated(const Request& request);

}  // namespace warplab
