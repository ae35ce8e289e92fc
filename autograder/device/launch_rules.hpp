#pragma once

#include <optional>

#include "model/finding.hpp"
#include "model/machine.hpp"
#include "model/plan.hpp"

namespace warplab {

/// The `launch` finding for a launch that a GPU would refuse, or nothing.
std::optional<Finding> launch_fault(const Launch& launch, const KernelProperties& kernel);

}  // namespace warplab
