#pragma once

#include <string>

#include "harness/memory_checks.hpp"

namespace warplab {

/// What the wrong elements of an output hold, such as "None of them is written" or "Each is 1 too
/// large". Empty if they have nothing in common. With `stores_garbage`, an element that is
/// unchanged may have been written all the same.
std::string values_text(const Actual& actual, const Expected& expected,
                        const WrongElements& elements, bool stores_garbage);

}  // namespace warplab
