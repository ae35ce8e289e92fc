#pragma once

#include <optional>

#include "model/finding.hpp"
#include "model/machine.hpp"
#include "model/plan.hpp"
#include "ptx/module.hpp"

namespace warplab {

/// The `launch` finding for a grid, a block or shared memory that a GPU would refuse, or nothing.
std::optional<Finding> size_fault(const Launch& launch, const KernelProperties& kernel);

/// The same for a launch's clusters.
std::optional<Finding> cluster_fault(const Launch& launch, const KernelProperties& kernel);

/// `known`, with what the kernel's own text says about its clusters.
KernelProperties with_cluster_rules(KernelProperties known, const ptx::Function& kernel);

}  // namespace warplab
