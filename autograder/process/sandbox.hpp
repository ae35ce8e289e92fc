#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "process/child.hpp"

namespace warplab {

/// How the compiler and a submission's host code are kept from the rest of the machine.
enum class Sandbox : std::uint8_t { none, bubblewrap, landlock };

std::string_view name(Sandbox sandbox);

/// Whether this machine has that sandbox, and lets it run.
bool sandbox_works(Sandbox sandbox);

/// The strongest that works here: bubblewrap, or else Landlock with seccomp, or else none.
Sandbox best_sandbox();

/// What a confined program is trusted with.
enum class Confinement : std::uint8_t {
  tool,      ///< A program of ours on a student's input. It may start others.
  host_code  ///< The student's own. It may start threads, but no process.
};

/// `command` inside a sandbox. It can write in its directory only. It can read that, the toolchain
/// and the system's libraries, and `readable`. It has no network, and none of our environment.
Command confined(Command command, Sandbox sandbox, Confinement confinement,
                 std::vector<std::filesystem::path> readable = {});

}  // namespace warplab
