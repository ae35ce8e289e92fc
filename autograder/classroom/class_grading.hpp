#pragma once

#include <filesystem>

#include "classroom/class_files.hpp"
#include "course/coursework.hpp"

namespace warplab {

/// Throws an Error if `out` lies inside the submissions.
GradeFolder output_folder(const std::filesystem::path& out,
                          const std::filesystem::path& submissions);

/// A class's state and assignment, with no students yet. With nothing chosen, it keeps the
/// assignment that it had.
Grading open_class(const GradeFolder& folder, const AssignmentChoice& choice);

/// Adds the download to the class, and copies its answers to `work_folder`. Unless that is the
/// class's own state, nothing is stored. All that could stop the marks from being written is tried
/// now, before any long wait.
Intake take_in(const Grading& grading, const std::filesystem::path& submissions,
               const std::filesystem::path& work_folder, const Reporting& reporting);

/// The best that there is. Throws an Error if there is none, unless none is asked for.
Sandbox chosen_sandbox(bool no_sandbox);

}  // namespace warplab
