#pragma once

#include <vector>

#include "forecast/limit.hpp"

namespace warplab::forecast {

/// What would make a launch faster, each with the part of the time that it would save, and the most
/// first. A cost that something else hides gets none.
std::vector<Finding> advise(const Subject& subject, const Diagnosis& diagnosis);

}  // namespace warplab::forecast
