#pragma once

#include "analysis/races/conflicts.hpp"

namespace warplab {

/// Checks a request's lanes against shadow memory, and adds them to it.
void check_and_record(const RaceQuery& query, Mask lanes);

/// Only checks them: a `cp.async` may write from its start, but is recorded when it lands.
void check_copy_start(const RaceQuery& query, Mask lanes);

}  // namespace warplab
