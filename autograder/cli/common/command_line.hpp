#pragma once

namespace warplab::cli {

struct CommandLine;

/// Parses the command line, runs its command, and reports an error. Gives the exit status.
///
/// `add_others` adds every command but `check`. Without it, a line that names one of those is
/// handed over to the program that has them, so that a first verdict need not wait for its build.
int run_command_line(int count, char** words, void (*add_others)(CommandLine&) = nullptr);

}  // namespace warplab::cli
