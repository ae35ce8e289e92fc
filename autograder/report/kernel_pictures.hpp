#pragma once

#include "model/forecast.hpp"
#include "model/json.hpp"

/// The values for the templates that draw a kernel's profile, as Nsight Compute does.
namespace warplab {

/// For memory_chart.svg: the bytes between the kernel and each level, and how busy each is.
Json memory_chart_values(const KernelProfile& kernel);

/// For roofline.svg. A kernel with no floating-point arithmetic has no point under the roofs.
Json roofline_values(const KernelProfile& kernel, const Roofs& roofs);

}  // namespace warplab
