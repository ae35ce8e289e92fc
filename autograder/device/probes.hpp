#pragma once

#include <filesystem>

#include "device/gpu.hpp"

namespace warplab {

/// Runs the kernels of probes.cu on the GPU, for about a second. `folder` has their PTX and that of
/// the tools. Throws an Error if another program is using the GPU.
Speeds measure_speeds(const std::filesystem::path& folder, const Assembler& assemble);

}  // namespace warplab
