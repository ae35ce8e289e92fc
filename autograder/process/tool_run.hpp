#pragma once

#include <optional>
#include <string>

#include "process/child.hpp"

/// Tells whose fault it is when the compiler, ptxas or the linker fails. It is the source's only if
/// the tool finds an error in it, or is seen to pass a limit that the manual states.
namespace warplab {

inline constexpr std::chrono::seconds compile_patience{300};
inline constexpr std::uint64_t compile_memory_bytes = std::uint64_t{8} << 30;
inline constexpr std::uint64_t compile_file_bytes = std::uint64_t{1} << 30;

/// The want of memory or disk, or the killing, that a tool's output tells of before any error in
/// the source. It completes "the compiler ...".
std::optional<std::string> machine_fault_in(const std::string& output);

/// The same for a whole run, in which a tool may also say nothing. Nothing if it succeeded, or
/// found an error. Throws a Halt if it passed one of the command's limits.
std::optional<std::string> machine_fault(const Command& command, std::chrono::seconds patience,
                                         const Outcome& outcome);

/// Runs a tool, and once more after a fault of the machine. A second fault is an Error.
Outcome run_tool(Command command, std::chrono::seconds patience);

}  // namespace warplab
