#pragma once

#include "explain/launch/launches.hpp"
#include "model/result.hpp"

/// The user has never seen the `main` that we make, so nothing that they are told may point at it.
namespace warplab {

/// Throws an Error if a compile's finding is the fault of one of the arguments.
void blame_arguments(const Finding& rejection, const Launches& launches, const Build& build);

/// The same for a run. Whatever else lies in a launch moves to the kernel or function that it
/// calls.
void blame_arguments(Explanation& explanation, const Launches& launches, const Build& build);

/// The compiler's words up to its first error in our code, which only follows from the user's. An
/// argument that has asked for a template goes by its flag.
std::string without_generated_code(std::string text, const Launches& launches);

/// Throws an Error that lists the kernels, and shows a command to try.
[[noreturn]] void ask_for_launch(const Build& build);

}  // namespace warplab
