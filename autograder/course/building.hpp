#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "course/lesson.hpp"

/// In a clone, the launcher builds only what a first verdict needs, and the process that it starts
/// asks for the rest here. No other process builds anything, and an installed copy has it all.
namespace warplab {

/// The one that started this very process, if one did.
std::optional<std::filesystem::path> launcher();

/// False until the simulator has been built a second time, to run the large sizes at its real
/// speed.
bool simulator_is_optimised();

void optimise_simulator();

/// Throws an Error if the lesson's suite cannot be had.
void require_suite(const Lesson& lesson);

/// The same for a command that has other processes check many answers. It also optimises.
void require_suites(const std::vector<Lesson>& lessons);

/// One of the programs in `lib/warplab`.
std::filesystem::path built_program(const std::string& name);

}  // namespace warplab
