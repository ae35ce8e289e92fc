#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "course/lesson.hpp"

namespace warplab {

using Sources = std::map<std::string, std::string>;

/// The TOML file beside a tuned solution, which says how to undo each of its steps.
std::filesystem::path tuning_steps_file(const Lesson& lesson);

/// For each step by its name, the tuned solution's source with that one step undone. Empty if there
/// is no such file. Throws an Error if an edit no longer fits the solution.
Sources tuned_without_steps(const Lesson& lesson);

}  // namespace warplab
