#pragma once

#include <filesystem>
#include <string>

#include "course/course.hpp"
#include "packaging/placement.hpp"

/// What `handout`, `init` and `export` share.
namespace warplab::cli {

/// Throws an Error if `folder` is the very course that is to be copied.
void refuse_own_folder(const Course& course, const std::filesystem::path& folder);

/// Says what was written, and what became of the user's work there.
void print_placement(const Placement& placement, const std::string& what,
                     const std::string& folder);

}  // namespace warplab::cli
