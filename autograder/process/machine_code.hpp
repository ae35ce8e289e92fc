#pragma once

#include <string>

#include "model/program.hpp"
#include "process/sandbox.hpp"

/// What ptxas makes of a program's PTX for one model of GPU. Each throws an Error if it cannot.
namespace warplab {

/// For the driver to load.
std::string assemble(const std::string& ptx_file, Architecture architecture,
                     Sandbox sandbox = Sandbox::none);

/// The program with the registers and stacks that its kernels have there. Each module's machine
/// code is left beside its PTX,
Program assembled_for(Program program, Architecture architecture, Sandbox sandbox);

/// from where this has nvdisasm list it in the module's listing_file().
void write_listings(const Program& assembled, Sandbox sandbox);

}  // namespace warplab
